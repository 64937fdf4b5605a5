// SPDX-License-Identifier: GPL-2.0
/* What the "counters" file takes, what it refuses, and what it says then. */
#include <ctype.h>
#include <glob.h>
#include <sys/auxv.h>

#include "lib/harness.h"

static const char *home_pmu(void)
{
	return pmu_of(home_cpu())->name;
}

static bool accepted(const char *list, const char *reads_back)
{
	int error = try_list(list);

	if (error)
		note("'%s' was refused: %s", list, strerror(error));
	else if (strcmp(current_list(), reads_back))
		note("'%s' reads back as '%s', not '%s'", list, current_list(), reads_back);
	else if (try_list(reads_back) || strcmp(current_list(), reads_back))
		note("'%s' cannot be written again", reads_back);
	else
		return true;
	return false;
}

/* Returns the entry in error_log, or NULL if anything about the refusal is amiss. */
static char *refused_bytes(const char *list, size_t size, int expected)
{
	char *setting = current_list(), *log = error_log();
	int error;

	preserve(control_file("counters"));
	error = try_write_bytes(control_file("counters"), list, size);
	if (error != expected)
		note("'%.80s' gave '%s', not '%s'", list, strerror(error), strerror(expected));
	else if (strcmp(current_list(), setting))
		note("'%.80s' failed, yet the list is now '%s'", list, current_list());
	else if (!error_since(log))
		note("'%.80s' left nothing in error_log", list);
	else
		return error_since(log);
	return NULL;
}

static char *refused(const char *list, int expected)
{
	return refused_bytes(list, strlen(list), expected);
}

/* The event number that home_cpu() got for the one item in @list. */
static __s64 number_of(struct instance *instance, const char *list)
{
	const struct record *cfg;
	__s64 number;

	set_list(list);
	enable(instance, CFGS);
	number = strtol(status_of(home_cpu(), 0).number, NULL, 16);
	disable(instance, CFGS);
	cfg = last_record(take_records(instance), CFG, home_cpu());
	if (strcmp(cfg->string, list) || !(cfg->counted & 1))
		die("'%s' became '%s', with counted=%#llx", list, cfg->string, cfg->counted);
	if (has_events() && cfg->column[0] != number)
		die("'%s' is %#llx in status, and %#llx in the trace", list, number,
		    cfg->column[0]);
	return number;
}

/* The largest event number that any driver takes, from "config:0-15". */
static unsigned long widest_in_sysfs(void)
{
	const struct pmu *pmu;
	unsigned long mask = 0;

	for (pmu = all_pmus(); pmu->name; pmu++) {
		char *format = read_line(text("%s/format/event", pmu->directory));

		mask |= (2UL << atoi(strrchr(format, '-') + 1)) - 1;
	}
	return mask;
}

/* PMUv3.0 has ten bits. User space cannot ask, but ARMv8.1 brought both more and atomics. */
static unsigned long widest_number(void)
{
#ifdef HWCAP_ATOMICS
	if (getauxval(AT_HWCAP) & HWCAP_ATOMICS)
		return widest_in_sysfs();
#endif
	return widest_in_sysfs() & 0x3ff;
}

static bool in_sysfs(const char *event)
{
	const struct pmu *pmu;

	for (pmu = all_pmus(); pmu->name; pmu++)
		if (exists(text("%s/events/%s", pmu->directory, event)))
			return true;
	return false;
}

TEST(separators_and_case)
{
	EXPECT_TRUE(accepted("instructions", "instructions"));
	EXPECT_TRUE(accepted("instructions,r11\n", "instructions,r11"));
	EXPECT_TRUE(accepted(" r8 r11\tr8:u\nr8:k, 0x11 ,r8\n ", "r8,r11,r8:u,r8:k,0x11,r8"));
	EXPECT_TRUE(accepted("INSTRUCTIONS:U,R1B,0X1b,Inst_Retired:K",
			     "instructions:u,r1b,0x1b,inst_retired:k"));
}

TEST(default_and_passive)
{
	EXPECT_TRUE(accepted("passive\n", "passive"));
	EXPECT_TRUE(accepted("default\n", "default"));
	EXPECT_TRUE(accepted(" PASSIVE ", "passive"));
	EXPECT_TRUE(accepted("\n", "default"));
	EXPECT_TRUE(accepted("r8", "r8"));
	EXPECT_TRUE(accepted(" \t\n ", "default"));
}

TEST(each_form_selects_its_event)
{
	struct instance *instance = new_instance();

	EXPECT_EQ(INST_RETIRED, number_of(instance, "instructions"));
	EXPECT_EQ(INST_RETIRED, number_of(instance, "inst_retired:k"));
	EXPECT_EQ(0x17, number_of(instance, "r17"));
	EXPECT_EQ(0x17, number_of(instance, "0x17"));
	EXPECT_EQ(0x1b, number_of(instance, "r1b:u"));
	EXPECT_EQ(0x17, number_of(instance, text("%s/r17/", home_pmu())));
	EXPECT_EQ(0x17, number_of(instance, text("%s/r17/:u", home_pmu())));
}

TEST(modifier_after_a_cluster)
{
	struct instance *instance = start_tracing(text("%s/r8/:u", home_pmu()), SLICES);

	take_home_cpu();
	flushed_loop(5000);
	EXPECT_TRUE(shows_loop(flushed_sum(take_records(instance), getpid()), 0, 5000));
}

TEST(every_name_in_sysfs)
{
	struct instance *instance = new_instance();
	glob_t events;
	size_t i;

	ASSERT_EQ(0, glob(text("%s/events/*", pmu_of(home_cpu())->directory), 0, NULL, &events));
	for (i = 0; i < events.gl_pathc; i++) {
		char *path = events.gl_pathv[i], *name = strrchr(path, '/') + 1;
		__s64 number = strtol(strchr(read_line(path), '=') + 1, NULL, 0);

		EXPECT_EQ(number, number_of(instance, name))
			TH_LOG("for %s", name);
	}
}

TEST(generic_names)
{
	/* Each with the event that every Arm PMU maps it to. */
	static const char * const names[][2] = {
		{ "cycles", "cpu_cycles" },
		{ "cpu-cycles", "cpu_cycles" },
		{ "instructions", "inst_retired" },
		{ "cache-references", "l1d_cache" },
		{ "cache-misses", "l1d_cache_refill" },
		{ "branch-misses", "br_mis_pred" },
	};
	size_t i;

	for (i = 0; i < ARRAY_SIZE(names); i++) {
		const char *name = names[i][0];

		EXPECT_TRUE(in_sysfs(names[i][1]) ? accepted(name, name) : !!refused(name, ENOENT));
	}
}

TEST(named_event_that_no_cpu_has)
{
	static const char * const names[] = {
		"l2d_cache_refill", "stall_backend", "l3d_cache_wb", "remote_access", "sample_pop",
	};
	size_t i;

	set_list("r8:k");
	/* perf has this name, and no Arm PMU maps it. */
	EXPECT_TRUE(!!refused("instructions,ref-cycles", ENOENT));
	for (i = 0; i < ARRAY_SIZE(names); i++)
		if (is_pmuv3(all_pmus()) && !in_sysfs(names[i]))
			EXPECT_TRUE(!!refused(names[i], ENOENT));
}

static const char * const bad_items[] = {
	"no_such_event", "instruction", "instructionss", "17", "r", "0x", "rzz", "r8g", "r-8",
	"r+8", "r0x8", "-r8", "r8:", "r8:x", "r8:uu8", ":u", "r8;r11", "r8=1", "/", "/r8/", "r8/",
	"no_such_pmu/r8/", "software/r8/", "default:u", "passive:k", "%s%n", "r100000008",
	"r10000000000000008", "0xffffffffffffffff",
};

TEST(bad_syntax)
{
	static const char * const after_pmu[] = { "", "/", "//", "/r8", "/r8/x", "/r8/:", "/zz/" };
	int before = free_counters();
	size_t i;

	set_list("r8:k");
	for (i = 0; i < ARRAY_SIZE(bad_items); i++)
		EXPECT_TRUE(!!refused(bad_items[i], EINVAL));
	for (i = 0; i < ARRAY_SIZE(after_pmu); i++)
		EXPECT_TRUE(!!refused(text("%s%s", home_pmu(), after_pmu[i]), EINVAL));
	EXPECT_TRUE(!!refused("default,r8", EINVAL));
	EXPECT_TRUE(!!refused("r8 passive", EINVAL));
	EXPECT_EQ(before, free_counters());
}

TEST(bytes_that_are_not_a_list)
{
	static char huge[3 * 4096];

	set_list("r8:k");
	EXPECT_TRUE(!!refused_bytes("r8\0r11", 6, EINVAL));
	EXPECT_TRUE(!!refused("r8,\xff\xfe", EINVAL));
	memset(huge, 'r', sizeof(huge) - 1);
	EXPECT_TRUE(!!refused(huge, EINVAL));
	EXPECT_EQ(EFAULT, try_write_bytes(control_file("counters"), (void *)8, 4));
	EXPECT_STREQ("r8:k", current_list());
}

TEST(number_too_wide)
{
	char *widest = text("r%lx", widest_number());

	EXPECT_TRUE(accepted(widest, widest));
	EXPECT_TRUE(!!refused(text("r%lx", widest_in_sysfs() + 1), EINVAL));
	EXPECT_TRUE(!!refused(text("%s/0x%lx/", home_pmu(), widest_in_sysfs() + 9), EINVAL));
	/* A real ARMv8.0 core may have a later PMU. */
	if (emulated())
		EXPECT_TRUE(!!refused(text("r%lx", widest_number() + 1), EINVAL));
}

TEST(seventh_event)
{
	EXPECT_TRUE(accepted(repeated("r8", 6), repeated("r8", 6)));
	EXPECT_TRUE(!!refused(repeated("r11", 7), EINVAL));
}

TEST(busy_while_any_event_is_on)
{
	struct instance *instance = new_instance();
	struct perf_event_attr attr = tracepoint_attr(SLICE);
	enum kind kind;
	int fd;

	set_list("r8:k");
	for (kind = 0; kind < NR_KINDS; kind++) {
		enable(instance, 1 << kind);
		EXPECT_TRUE(!!refused("r8", EBUSY));
		EXPECT_TRUE(!!refused("default", EBUSY));
		disable(instance, 1 << kind);
	}
	fd = perf_open(&attr, 0, -1);
	EXPECT_TRUE(!!refused("passive", EBUSY));
	close(fd);
	EXPECT_TRUE(accepted("r8", "r8"));
}

TEST(each_cause_has_its_own_message)
{
	static const char * const lists[] = {
		"ref-cycles", "no_such_event", "r8:x", "r1000000", "r1,r2,r3,r4,r5,r6,r7",
	};
	char *entries[ARRAY_SIZE(lists)];
	size_t i, j;

	for (i = 0; i < ARRAY_SIZE(lists); i++) {
		entries[i] = refused(lists[i], i ? EINVAL : ENOENT);
		ASSERT_TRUE(!!entries[i]);
		entries[i][strcspn(entries[i], "\n")] = '\0';
		for (j = 0; j < i; j++)
			EXPECT_STRNE(entries[j], entries[i]);
	}
}

TEST(caret_is_under_the_fault)
{
	char *entry = refused("r8,r11:u,nonsense,r8", EINVAL), *command, *caret_line;

	ASSERT_TRUE(!!entry);
	command = strstr(entry, "\n  Command: r8,r11:u,nonsense,r8\n");
	ASSERT_TRUE(!!command);
	caret_line = strchr(command + 1, '\n');
	ASSERT_TRUE(!!strchr(caret_line, '^'));
	EXPECT_EQ(strstr(command, "nonsense") - command, strchr(caret_line, '^') - caret_line);
}

TEST(opening_changes_nothing)
{
	set_list("r8:k,r11");
	close(open_file(control_file("counters"), O_WRONLY | O_TRUNC));
	EXPECT_STREQ("r8:k,r11", current_list());
}

TEST(each_write_is_a_whole_list)
{
	int fd = open_file(control_file("counters"), O_WRONLY | O_APPEND);

	set_list("r8:k");
	put(fd, "r8,r11");
	put(fd, "r17");
	EXPECT_STREQ("r17", current_list());
}

static int pick(int choices)
{
	return random() % choices;
}

static char *good_item(void)
{
	static const char * const modes[] = { "", "", ":u", ":k" };
	unsigned long number = random() & widest_number();
	const char *mode = modes[pick(ARRAY_SIZE(modes))];

	switch (pick(5)) {
	case 0:
		return text("instructions%s", mode);
	case 1:
		return text("inst_retired%s", mode);
	case 2:
		return text("r%lx%s", number, mode);
	case 3:
		return text("0x%lx%s", number, mode);
	default:
		return text("%s/r%lx/%s", home_pmu(), number, mode);
	}
}

struct generated {
	char *written, *reads_back;
	int error;
};

/* A list has at most one fault, so that the errno is not in doubt. */
static struct generated generate(void)
{
	static const char * const gaps[] = { ",", ",", " ", "\t", "\n", ", ", "  " };
	struct generated list = { text("%s", pick(4) ? "" : " "), NULL, 0 };
	int i, items = 1 + pick(7), faulty = items <= NR_CTRS && pick(2) ? pick(items) : -1;
	char *letter;

	if (items > NR_CTRS)
		list.error = EINVAL;
	for (i = 0; i < items; i++) {
		const char *item = good_item();

		if (i == faulty) {
			list.error = pick(5) ? EINVAL : ENOENT;
			item = list.error == EINVAL ? bad_items[pick(ARRAY_SIZE(bad_items))] :
						      "ref-cycles";
		}
		list.written = text("%s%s%s", list.written,
				    i ? gaps[pick(ARRAY_SIZE(gaps))] : "", item);
		list.reads_back = i ? text("%s,%s", list.reads_back, item) : text("%s", item);
	}
	for (letter = list.written; *letter; letter++)
		if (!pick(4))
			*letter = toupper(*letter);
	return list;
}

TEST(generated_lists)
{
	int i, seed = atoi(getenv("PTC_SEED") ?: "1"), before = free_counters();

	TH_LOG("PTC_SEED=%d", seed);
	srandom(seed);
	for (i = 0; i < 150; i++) {
		struct generated list = generate();

		ASSERT_TRUE(list.error ? !!refused(list.written, list.error) :
					 accepted(list.written, list.reads_back));
	}
	EXPECT_EQ(before, free_counters());
}

int main(int argc, char **argv)
{
	suite_begin(NEEDS_USUAL);
	return test_harness_run(argc, argv);
}
