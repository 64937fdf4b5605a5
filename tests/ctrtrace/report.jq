# SPDX-License-Identifier: GPL-2.0
# Words for checks on ctrtrace's JSON. Each of the first four needs exactly one match.

def one: if length == 1 then .[0] else error("\(length) matches") end;
def pid($n): [.rows[] | select(.pid == $n)] | one;
def comm($s): [.rows[] | select(.comm == $s)] | one;
def region($s): [.rows[] | select(.region == $s)] | one;
def warns($pattern): any(.warnings[]; test($pattern));
def near($n; $share): type == "number" and (. - $n | fabs) <= $n * $share;
def is_partial: .partial | index("cycles") != null;
def user: .counts["instructions:u"];
def drawn($category): [.traceEvents[] | select(.cat == $category)];

# What "workload family" and "workload frames" run, apart from a little for libc.
def is_family: (comm("workload") | user | near(10e6; 0.002))
	and (comm("a-1 [0], b: c") | user | near(20e6; 0.001))
	and (comm("child") | user | near(30e6; 0.001));
def is_frames: (region("draw") | .count == 5 and (user | near(19e6; 0.001))
		and (.min["instructions:u"] | near(1e6; 0.001))
		and (.median["instructions:u"] | near(3e6; 0.01))
		and (.max["instructions:u"] | near(9e6; 0.001)))
	and (region("frame") | .count == 5 and (user | near(29e6; 0.001)) and .wall_ns > .ns);
