// SPDX-License-Identifier: GPL-2.0
#include <lzma.h>

#include "base/alloc.h"
#include "code/go.h"
#include "code/symbols.h"

#define MAX_DEBUGDATA	(256 << 20)

static bool list_table(Elf *elf, u32 type, symbol_fn take, void *data)
{
	GElf_Shdr header;
	Elf_Data *table = find_section_data(elf, type, &header);
	GElf_Sym entry;

	for (int i = 0; table && gelf_getsym(table, i, &entry); i++) {
		struct symbol symbol = {
			elf_strptr(elf, header.sh_link, entry.st_name), entry.st_value,
			entry.st_size, GELF_ST_TYPE(entry.st_info) == STT_GNU_IFUNC,
			GELF_ST_BIND(entry.st_info) == STB_LOCAL,
		};

		if (symbol.name && entry.st_shndx != SHN_UNDEF &&
		    (GELF_ST_TYPE(entry.st_info) == STT_FUNC || symbol.is_indirect))
			take(&symbol, data);
	}
	return table;
}

/* Android and Fedora keep the names that are not exported in a small ELF file inside. */
static Elf *open_debugdata(const struct object *object)
{
	Elf_Data *packed = elf_rawdata(object_section(object, ".gnu_debugdata"), NULL);
	lzma_ret result = LZMA_BUF_ERROR;
	size_t taken, size;
	u8 *image = NULL;

	if (!packed || !packed->d_buf)
		return NULL;
	for (size_t room = 1 << 20; result == LZMA_BUF_ERROR && room <= MAX_DEBUGDATA; room *= 4) {
		image = resize(image, room);
		taken = 0;
		size = 0;
		result = lzma_stream_buffer_decode(&(uint64_t){ MAX_DEBUGDATA }, 0, NULL,
						   packed->d_buf, &taken, packed->d_size, image,
						   &size, room);
	}
	return result == LZMA_OK ? elf_memory((char *)image, size) : NULL;
}

bool symbols_list(const struct object *object, const struct object *debug, symbol_fn take,
		  void *data)
{
	if (list_table(object->elf, SHT_SYMTAB, take, data) ||
	    list_table(debug->elf, SHT_SYMTAB, take, data))
		return true;
	list_table(object->elf, SHT_DYNSYM, take, data);
	return list_table(open_debugdata(object), SHT_SYMTAB, take, data) ||
	       go_list_functions(object, take, data);
}

bool object_list_functions(const struct object *object, symbol_fn take, void *data)
{
	char build_id[BUILD_ID_SIZE];
	struct object debug;

	object_build_id(object, build_id);
	object_open_debug(&debug, "", build_id);
	return symbols_list(object, &debug, take, data);
}
