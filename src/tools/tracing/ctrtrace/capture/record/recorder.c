// SPDX-License-Identifier: GPL-2.0

#include <stdlib.h>

#include "base/alloc.h"
#include "capture/live.h"
#include "capture/record/recorder.h"
#include "capture/sources.h"
#include "capture/status.h"
#include "read/datnotes.h"

static bool save_page(int cpu, const void *page, void *data)
{
	struct recorder *recorder = data;

	recorder->error = recorder->error ?: writer_add_page(&recorder->writer, cpu, page);
	return !recorder->error;
}

void recorder_open(struct recorder *recorder)
{
	struct session_plan plan = { .sources = ~0U, .saved = true };
	struct trace *facts = trace_create(NULL);
	struct tracefs_instance *instance = session_open(recorder->session, &plan, facts);

	recorder->facts = facts;
	recorder->tally.of_entries = session_has_log();
	facts->target = target_members(recorder->target);
	facts->clusters = zalloc(sizeof(*facts->clusters));
	status_find_clusters(facts->clusters);

	live_open(instance, tally_put, &recorder->tally);
	live_tap(save_page, recorder);
	target_prepare(recorder->target);
	session_start(facts);
	writer_open(&recorder->writer, recorder->path, recorder->fd, instance, live_page_size(),
		    live_nr_cpus());
	recorder->begin = now();
}

bool recorder_drain(struct recorder *recorder)
{
	sources_share();
	live_drain_full_pages();
	return !recorder->error;
}

static void stop(struct recorder *recorder)
{
	struct trace *facts = recorder->facts;

	session_flush();
	recorder->end = now();
	facts->live = !session_is_disturbed();
	if (!facts->live)
		trace_warn(facts, "another program stopped or reset the recording, so it ends early");
	session_warn(&facts->warnings);
	session_pause();
	live_drain();
}

void recorder_close(struct recorder *recorder)
{
	char *notes;

	stop(recorder);
	if (recorder->error) {
		recorder->facts->live = false;
		trace_warn(recorder->facts, "the recording ends early: %s", strerror(recorder->error));
	}

	notes = dat_notes_make(recorder->facts);
	writer_finish(&recorder->writer, notes);
	free(notes);
	live_close();
	session_end();
}
