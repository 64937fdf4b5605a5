/* SPDX-License-Identifier: GPL-2.0 */
/* An ELF file: a program or a library. */
#ifndef CTRTRACE_CODE_OBJECT_H
#define CTRTRACE_CODE_OBJECT_H

#include <gelf.h>
#include <sys/stat.h>

#include "base/util.h"

/**
 * struct object - one such file
 * @path: its name, as its process knows it
 * @fd: the file
 * @status: tells it from others
 * @elf: its content
 * @header: of that
 * @is_program: a process runs it
 */
struct object {
	char *path;
	int fd;
	struct stat status;
	Elf *elf;
	GElf_Ehdr header;
	bool is_program;
};

/* A set of them, in which each file is once. */
struct objects {
	struct object **at;
	size_t nr;
};

/* A function. Its name lasts as long as the program. */
struct symbol {
	const char *name;
	u64 address;
	u64 size;
	bool is_indirect;
	bool is_local;
};

typedef void (*symbol_fn)(const struct symbol *symbol, void *data);

#define BUILD_ID_SIZE	41

/* Returns false unless it is an ELF file. @fd is then the object's. */
bool object_read(struct object *object, int fd);
/* Returns -1 unless it is a regular file: opening a device or a pipe could block, or act. */
int open_regular(const char *file);
/* Returns false unless @file is an ELF file that can be read. */
bool object_open(struct object *object, const char *file);
/* Opens @file, which goes by @path. Returns NULL unless it is an ELF file that can be read. */
struct object *objects_add(struct objects *objects, const char *file, const char *path);

static inline bool object_is_arm64(const struct object *object)
{
	return object->header.e_machine == EM_AARCH64 &&
	       object->header.e_ident[EI_CLASS] == ELFCLASS64;
}

/* In hexadecimal. @text is left empty if the id is too long. */
void format_build_id(char text[BUILD_ID_SIZE], const void *id, size_t size);
/* Likewise if it has none. */
void object_build_id(const struct object *object, char text[BUILD_ID_SIZE]);
/* Looks for the debug file of this id, under @root, which is "" for this machine's. */
bool object_open_debug(struct object *debug, const char *root, const char *build_id);

/* Returns the data of the first section of this type, or NULL. */
Elf_Data *find_section_data(Elf *elf, u32 type, GElf_Shdr *header);
/* Returns the first section of this name, or NULL. */
Elf_Scn *object_section(const struct object *object, const char *name);
/* Returns the @index-th string that its dynamic section has under @tag, or NULL. */
const char *object_dynamic_string(const struct object *object, long long tag, size_t index);

/* Instructions, as the file has them. @offset is their place in it. */
struct code {
	const u8 *bytes;
	u64 address;
	u64 offset;
	u64 size;
};

/* Returns false past the last of its executable segments. */
bool object_segment(const struct object *object, size_t index, struct code *code);
/* Returns false unless all of that range is in one of those. */
bool object_code(const struct object *object, u64 address, u64 size, struct code *code);

#endif
