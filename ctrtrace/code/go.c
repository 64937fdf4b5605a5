// SPDX-License-Identifier: GPL-2.0

#include <endian.h>
#include <stdio.h>
#include <unistd.h>

#include "code/go.h"

/* Go 1.18 and 1.20 have these. The parts that we read are the same in both. */
#define MAGIC_1_18	0xfffffff0
#define MAGIC_1_20	0xfffffff1

/* Places in the runtime's pcHeader, moduledata and _func, with pointers of 64 bits. */
#define HEADER_COUNT	8
#define HEADER_TEXT	24
#define HEADER_NAMES	32
#define HEADER_INDEX	64
#define MODULE_TEXT	176
#define FUNCTION_NAME	4

/* An entry of the index has where a function begins, and then where its _func is. */
#define ENTRY_SIZE	8
#define ENTRY_FUNCTION	4

bool thread_is_go(int pid)
{
	struct object program = {};
	char path[32];
	bool is_go;

	sprintf(path, "/proc/%d/exe", pid);
	if (!object_open(&program, path))
		return false;
	is_go = object_is_go(&program);
	elf_end(program.elf);
	close(program.fd);
	return is_go;
}

static struct text section_of(const struct object *object, const char *name)
{
	const Elf_Data *data = elf_rawdata(object_section(object, name), NULL);

	return data && data->d_buf ? (struct text){ data->d_buf, data->d_size } : (struct text){};
}

/* It is 0 past the end. */
static u64 number_at(struct text bytes, u64 at, size_t size)
{
	u64 value = 0;

	if (at < bytes.len && size <= bytes.len - at)
		memcpy(&value, bytes.s + at, size);
	return le64toh(value);
}

static const char *name_at(struct text table, u64 at)
{
	return at < table.len && memchr(table.s + at, '\0', table.len - at) ? table.s + at : NULL;
}

/* Go 1.26 has moved this. It is not the start of .text if the program has C code too. */
static u64 text_start(const struct object *object, struct text table)
{
	return number_at(table, HEADER_TEXT, sizeof(u64)) ?:
	       number_at(section_of(object, ".go.module"), MODULE_TEXT, sizeof(u64));
}

bool go_list_functions(const struct object *object, symbol_fn take, void *data)
{
	struct text table = section_of(object, ".gopclntab");
	u64 magic, nr, names, index, start;
	struct code code;

	if (!table.len)
		table = section_of(object, ".data.rel.ro.gopclntab");
	magic = number_at(table, 0, sizeof(u32));
	nr = number_at(table, HEADER_COUNT, sizeof(u64));
	names = number_at(table, HEADER_NAMES, sizeof(u64));
	index = number_at(table, HEADER_INDEX, sizeof(u64));
	start = text_start(object, table);
	if (!object_is_arm64(object) || (magic != MAGIC_1_18 && magic != MAGIC_1_20) || !start ||
	    nr > table.len / ENTRY_SIZE)
		return false;

	/* One more entry follows, which tells where the last function ends. */
	for (u64 entry = index; nr--; entry += ENTRY_SIZE) {
		u64 begin = number_at(table, entry, sizeof(u32));
		u64 end = number_at(table, entry + ENTRY_SIZE, sizeof(u32));
		u64 function = index + number_at(table, entry + ENTRY_FUNCTION, sizeof(u32));
		u64 name = names + number_at(table, function + FUNCTION_NAME, sizeof(u32));
		struct symbol symbol = { name_at(table, name), start + begin, end - begin };

		if (symbol.name && object_code(object, symbol.address, symbol.size, &code))
			take(&symbol, data);
	}
	return true;
}
