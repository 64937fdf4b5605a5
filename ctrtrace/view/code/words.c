// SPDX-License-Identifier: GPL-2.0
#include <fnmatch.h>
#include <stdio.h>

#include "view/code/words.h"

#define MAX_NAME	120

static char *put_name(char *end, const char *before, struct text name)
{
	int len = name.len < MAX_NAME ? name.len : MAX_NAME;

	return end + sprintf(end, "%s%.*s%s", before, len, name.s,
			     name.len > MAX_NAME ? "..." : "");
}

static struct text without_folders(struct text line)
{
	const char *slash = memrchr(line.s, '/', line.len);

	return slash ? text_after(line, slash + 1 - line.s) : line;
}

/* That a stripped program was in its own code is no news. */
static bool is_library(const struct function *function)
{
	return !fnmatch("*.so?(.[0-9]*)", function->file->name->s, FNM_EXTMATCH);
}

struct code_text code_in_words(const struct named_code *code)
{
	struct code_text text = {};
	char *end = text.s;

	if (code->entry)
		end = put_name(end, "", function_label(code->entry->function));
	if (code->core)
		end = put_name(end, code->entry ? " > " : "", function_label(code->core->function));
	if (code->core && code->core->frame->line)
		end = stpcpy(put_name(end, " (", without_folders(*code->core->frame->line)), ")");
	if (code->below && (code->core || is_library(code->below->function)))
		put_name(end, code->core ? " > " : "unnamed code of ",
			 function_label(code->below->function));
	return text;
}

void code_print_json_name(struct json *json, const struct named_code *code)
{
	const struct stack_frame *frame = code_culprit(code);

	json_text_or_null(json, "code", frame ? *frame->name : (struct text){});
	json_text_or_null(json, "line", frame && frame->line ? *frame->line : (struct text){});
}

void code_print_json(struct json *json, const struct named_code *code)
{
	code_print_json_name(json, code);
	if (!code->stack) {
		json_null(json, "stack");
		return;
	}
	json_begin_array(json, "stack");
	for (const struct stack *at = code->stack; at; at = at->caller)
		json_text(json, NULL, frame_label(at->frame));
	json_end_array(json);
	if (code->stack->is_cut)
		json_bool(json, "stack_cut", true);
}
