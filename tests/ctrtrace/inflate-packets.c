// SPDX-License-Identifier: GPL-2.0
/*
 * inflate-packets <TRACE: prints the same Perfetto trace with nothing deflated, for protoc.
 * It fails unless each packet is a deflated block, of a size that Perfetto allows.
 */
#include <err.h>
#include <stdio.h>
#include <zlib.h>

#define PACKET		(1 * 8 + 2)
#define DEFLATED	(50 * 8 + 2)

static unsigned char deflated[512 << 10], inflated[4 << 20];

static unsigned long varint(unsigned long *bytes)
{
	unsigned long value = 0;

	for (int shift = 0; shift < 35; shift += 7) {
		int byte = getchar();

		if (byte == EOF)
			break;
		value |= (byte & 0x7fUL) << shift;
		++*bytes;
		if (byte < 0x80)
			return value;
	}
	errx(1, "a broken number");
}

static void inflate_packet(void)
{
	unsigned long ignored = 0, head = 0, size = varint(&ignored), room = sizeof(inflated), len;

	if (varint(&head) != DEFLATED)
		errx(1, "a packet is not deflated");
	len = varint(&head);
	if (head + len != size || size >= sizeof(deflated) || fread(deflated, 1, len, stdin) != len)
		errx(1, "a packet has the wrong size");
	if (uncompress(inflated, &room, deflated, len) != Z_OK)
		errx(1, "a packet does not inflate");
	fwrite(inflated, 1, room, stdout);
}

int main(void)
{
	int tag;

	while ((tag = getchar()) == PACKET)
		inflate_packet();
	if (tag != EOF)
		errx(1, "not a packet");
	return 0;
}
