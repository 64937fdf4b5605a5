// SPDX-License-Identifier: GPL-2.0

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

#include "base/alloc.h"
#include "code/object.h"

int open_regular(const char *file)
{
	struct stat status;

	if (stat(file, &status) || !S_ISREG(status.st_mode))
		return -1;
	return open(file, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
}

bool object_read(struct object *object, int fd)
{
	if (fd < 0)
		return false;
	elf_version(EV_CURRENT);
	object->fd = fd;
	object->elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	if (!fstat(fd, &object->status) && gelf_getehdr(object->elf, &object->header))
		return true;
	elf_end(object->elf);
	object->elf = NULL;
	return false;
}

bool object_open(struct object *object, const char *file)
{
	int fd = open_regular(file);

	if (fd >= 0 && !object_read(object, fd)) {
		close(fd);
		return false;
	}
	return fd >= 0;
}

struct object *objects_add(struct objects *objects, const char *file, const char *path)
{
	struct object new = {};

	for (size_t i = stat(file, &new.status) ? objects->nr : 0; i < objects->nr; i++)
		if (objects->at[i]->status.st_dev == new.status.st_dev &&
		    objects->at[i]->status.st_ino == new.status.st_ino)
			return objects->at[i];
	if (!object_open(&new, file))
		return NULL;

	new.path = text_dup(text_of(path));
	objects->at = grow(objects->at, objects->nr, sizeof(*objects->at));
	objects->at[objects->nr] = memcpy(zalloc(sizeof(new)), &new, sizeof(new));
	return objects->at[objects->nr++];
}

Elf_Data *find_section_data(Elf *elf, u32 type, GElf_Shdr *header)
{
	Elf_Scn *section = NULL;

	while ((section = elf_nextscn(elf, section)))
		if (gelf_getshdr(section, header) && header->sh_type == type)
			return elf_getdata(section, NULL);
	return NULL;
}

Elf_Scn *object_section(const struct object *object, const char *name)
{
	GElf_Shdr header;
	size_t names;

	if (elf_getshdrstrndx(object->elf, &names))
		return NULL;
	for (Elf_Scn *section = NULL; (section = elf_nextscn(object->elf, section));)
		if (gelf_getshdr(section, &header) &&
		    !strcmp(elf_strptr(object->elf, names, header.sh_name) ?: "", name))
			return section;
	return NULL;
}

void format_build_id(char text[BUILD_ID_SIZE], const void *id, size_t size)
{
	*text = '\0';
	for (size_t i = 0; i < size && 2 * size < BUILD_ID_SIZE; i++)
		sprintf(text + 2 * i, "%02x", ((const u8 *)id)[i]);
}

/* dwelf_elf_gnu_build_id() would bring all of libdwfl, and its debuginfod client, into the link. */
void object_build_id(const struct object *object, char text[BUILD_ID_SIZE])
{
	Elf_Data *note = elf_getdata(object_section(object, ".note.gnu.build-id"), NULL);
	size_t name, id;
	GElf_Nhdr header;

	*text = '\0';
	if (note && gelf_getnote(note, 0, &header, &name, &id))
		format_build_id(text, (const u8 *)note->d_buf + id, header.n_descsz);
}

bool object_open_debug(struct object *debug, const char *root, const char *build_id)
{
	static const char * const places[] = { "/usr/lib/debug", "" };
	char path[PATH_MAX], found[BUILD_ID_SIZE];

	for (size_t i = 0; i < (*root ? ARRAY_SIZE(places) : 1) && strlen(build_id) > 2; i++) {
		snprintf(path, sizeof(path), "%s%s/.build-id/%.2s/%s.debug", root, places[i],
			 build_id, build_id + 2);
		if (!object_open(debug, path))
			continue;
		object_build_id(debug, found);
		if (!strcmp(found, build_id))
			return true;
	}
	debug->elf = NULL;
	return false;
}

const char *object_dynamic_string(const struct object *object, long long tag, size_t index)
{
	GElf_Shdr header;
	Elf_Data *table = find_section_data(object->elf, SHT_DYNAMIC, &header);
	GElf_Dyn entry;

	for (int i = 0; table && gelf_getdyn(table, i, &entry); i++)
		if (entry.d_tag == tag && !index--)
			return elf_strptr(object->elf, header.sh_link, entry.d_un.d_val);
	return NULL;
}

bool object_segment(const struct object *object, size_t index, struct code *code)
{
	size_t size;
	const u8 *file = (const u8 *)elf_rawfile(object->elf, &size);
	GElf_Phdr segment;

	for (int i = 0; file && gelf_getphdr(object->elf, i, &segment); i++) {
		if (segment.p_type != PT_LOAD || !(segment.p_flags & PF_X) ||
		    segment.p_offset > size || segment.p_filesz > size - segment.p_offset ||
		    index--)
			continue;
		*code = (struct code){
			file + segment.p_offset, segment.p_vaddr, segment.p_offset,
			segment.p_filesz,
		};
		return true;
	}
	return false;
}

bool object_code(const struct object *object, u64 address, u64 size, struct code *code)
{
	for (size_t i = 0; object_segment(object, i, code); i++) {
		u64 skip = address - code->address;

		if (address >= code->address && skip <= code->size && size <= code->size - skip) {
			*code = (struct code){
				code->bytes + skip, address, code->offset + skip, size,
			};
			return true;
		}
	}
	return false;
}
