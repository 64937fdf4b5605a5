# SPDX-License-Identifier: GPL-2.0
# Words for checks on a decoded .pftrace. Times count from 1000 s, where made-up logs begin.

# From [[name, value], ..., null] to an object. Any field may repeat, so each is an array.
def message: map(select(.)) | group_by(.[0]) |
	map({key: .[0][0], value: map(.[1] | if type == "array" then message else . end)}) | from_entries;

def bundles: .packet[].ftrace_events[]?;
def sums: [foreach .[]? as $delta (-1e12; . + $delta)];
def plain($name): bundles | .cpu[0] as $cpu | .event[]? | select(.[$name]) |
	{$cpu, time: (.timestamp[0] - 1e12), current: .pid[0]} + (.[$name][0] | map_values(.[0]));
def compact: bundles | .cpu[0] as $cpu | .compact_sched[]? | . + {$cpu};

# [cpu, time, state of the one that leaves, next pid]
def switches: [(plain("sched_switch") | [.cpu, .time, .prev_state, .next_pid]),
	(compact | [.cpu] + ([(.switch_timestamp | sums), .switch_prev_state // [], .switch_next_pid // []] |
		transpose[]))] | sort_by(.[:2]);
# [cpu, time, pid, flags]
def wakeups: [compact | [.cpu] + ([(.waking_timestamp | sums), .waking_pid // [], .waking_common_flags // []] |
	transpose[])];

# The last word on each track, by its uuid.
def tracks: [.packet[].track_descriptor[]? | {key: (.uuid[0] | tostring), value: .}] | from_entries;
def track_name: .name[0] // .thread[0].thread_name[0] // .process[0].process_name[0];
def events: tracks as $tracks | .packet[] | (.timestamp[0]) as $time | .track_event[]? |
	. + {time: ($time - 1e12), track: ($tracks[.track_uuid[0] | tostring] | track_name)};
def named($category): [events | select(.categories == [$category]) | .name = .name[0] |
	.args = ([.debug_annotations[]? | {key: .name[0], value: first(del(.name)[][])}] | from_entries)];

# [time, value] of the counter track with this name.
def counter($name): tracks as $tracks | [events | .time as $time |
	([.track_uuid + .extra_counter_track_uuids + .extra_double_counter_track_uuids,
		(.counter_value // [null]) + .extra_counter_values + .extra_double_counter_values] | transpose[]) |
	select($tracks[.[0] | tostring] | .counter and .name == [$name]) | [$time, .[1]]];
