"""Every budget and cut-off of the analysis, with what happens when it is reached.

`Limits` holds the budgets of work, which `--effort` scales. The constants only bound the size of a value.
"Reported" means that the function is listed in the report's `over_budget`. Nodes are those of Clang's tree or the IR.
"""

from dataclasses import asdict, dataclass

# The host analysis: the size of a value.

MOST_CHOICES = 16
"""The constants that one value may be. More become an interval, which keeps the largest of them."""
LONGEST_SEQUENCE = 32
"""The elements of an array or a container that are kept apart. Later ones are joined, or unknown."""
MOST_HEAP_OBJECTS_PER_SITE = 4
"""The objects that one `new` makes on a path. What later ones hold is unknown, as if it came from another file."""
MOST_COMPARED_LAUNCHES = 64
"""The latest launches of a call that a new one may be merged with. A repeat of an older one is just listed again."""
DEEPEST_EXIT_HELPER = 3
"""The calls through which a branch is seen to end in an opaque call. A deeper one is taken to return."""
MOST_TESTED_COMBINATIONS = 1024
"""Of values, tried to see whether tests can disagree. With more, they are taken to agree."""
DEEPEST_GETTER = 3
"""The getters within getters that are looked into to recognise a test."""
WIDEST_HALO = 8
"""An index that starts within so many elements of the first is meant for them all. A later start is for a part."""

# Terms. What is not followed becomes an input, so nothing is skipped.

DEEPEST_TERM = 100
"""A deeper one becomes an input."""
MOST_ALTERNATIVES = 8
"""The objects that tests may pick among. With more, the object is unknown."""
KEPT_FIRST_WALKS = 256
"""To the launches whose sizes are held against a limit. It bounds only the memory."""
LONGEST_CHAIN_OF_CALLERS = 16
"""The parameters of the function at its top are inputs."""
MOST_WALKS_TO_A_COPY = 32
"""The different calls of one function whose copies and fills are held against their memory."""
STEPS_FOR_WALKS_TO_COPIES = 30_000
"""In one unit. Past them, each function is walked for one call."""
LARGEST_HOST_HELPER = 400
"""In nodes. A larger function gives an input. A constructor, or a call with only constants, may be 8 times that."""
DEEPEST_HOST_HELPER = 10
STEPS_FOR_HOST_HELPERS = 8000
"""For one walk over a function. Later calls give inputs."""
LARGEST_ARITHMETIC_LOOP = 60
"""In nodes. What a larger loop changes becomes an input."""
STEPS_FOR_A_HOST_LOOP = 3000
"""It is then cut, as after its rounds."""
HOST_ROUNDS_OF_ARITHMETIC = 24
HOST_ROUNDS_WITH_LAUNCHES = 12
"""Gap `loop-cut`, if the rounds give the launch different values."""

# The choice of inputs.

FRIENDLIEST_INPUT = 1024
FRIENDLIEST_WORK_GROUP = 256
"""Where the code states none."""
LARGEST_WORK_GROUP = 8192
"""A larger one is not run; gap `no-valid-input`."""
MOST_REPAIRS = 12
"""The changes to inputs that are tried to get to a launch; gap `no-valid-input`."""
MOST_EVALUATIONS = 40_000
"""Of long terms, to try out changes for one launch. Gap `no-valid-input` or `unreached-code`."""
MOST_SHRINKINGS = 4
"""How often inputs are made smaller for a loop to end. The loop is then cut."""
MOST_OTHER_WORK_GROUPS = 4
"""Those that are tried, where the code states none, to see whether a fault needs one."""
MOST_TOWERING_INPUTS = 3
"""Those that are each tried far above the rest, to see whether a fault needs them."""
MOST_TAILS = 2
"""The sets of sizes that are made odd, to reach a scalar tail. Its code stays a gap `unreached-code`."""
LARGEST_SIZE = 5 << 30
"""What a 64-bit input grows to, in the search for overflows. Its lower half is a size too."""
MOST_LARGE_INPUTS = 8
"""Those that each grow alone in that search. Later ones grow only with the rest."""

# The executor: the size of a value.

MOST_SCALARS_IN_A_VALUE = 256
"""Of an array that is copied whole. The rest of the copy is unknown."""
MOST_PRIVATE_INDICES = 16
"""The elements of a private array that work-items use at once. With more, a load gives an unknown."""
DEEPEST_ALTERNATIVE = 3
"""The tests that choose among allocations; gap `lost-pointer`."""
DEEPEST_DERIVATION = 8
"""The operations on an input after which a test of it is no longer turned round; gap `unreached-code`."""
DEEPEST_KERNEL_CALL = 40
"""Gap `unsupported`."""
LARGEST_LOCAL_MEMORY = 1 << 20
"""In bytes, for an allocation of unknown size."""
WIDEST_ACCESS = 16
"""In bytes. A GPU uses a larger object in such parts, so none needs more alignment."""
LONGEST_COPY = 256
"""In bytes. A longer `memcpy` goes word by word, as a loop does."""

# The executor: loops. Each cut is a gap `loop-cut`.

FEWEST_ROUNDS = 2
SHARE_FOR_A_LOOP = 16
"""A loop may take one part in so many of the steps that are left, or two in a kernel that uses its sub-group."""
STEPS_BEFORE_COUNTING = 120
"""A loop that ends within them is not worth counting."""
ROUNDS_OF_A_TREE = 11
"""A loop with a collective gets as many, if they are short, since a reduction over 1,024 work-items needs them."""
MOST_JUMPS_BACK = 16

# Detectors.
KEPT_RUNS = 24
"""The latest of a launch. An older one is run again if it is needed."""
ROOM_FOR_SHELVED_RUNS = 150_000_000
"""In bytes, by a rough guess: the runs of a pass that are kept for porting. Others are run again."""
ROOM_FOR_TRANSCRIPTS = 4_000_000
"""In bytes: what the runs of a unit leave for its analysis after an edit. Other launches are run again."""
WORK_ITEMS_PER_STEP = 128
"""Where the flow of inputs is followed, a global access by so many costs one more step, which bounds the memory."""

MOST_RACE_PAIRS = 200
"""The pairs of accesses that are compared in full, for one allocation and barrier; gap `budget`."""
MOST_OWN_STORES = 8
"""The last stores to a stretch in which a reader's own store of the same value is looked for."""
MOST_ACCESSES_SINCE_KEY = 16
"""How far before an update the read is looked for that picks its element; gap `data-address`."""
FEWEST_CONTRIBUTORS = 4
"""A sum that tests of data let fewer work-items add to may be meant for just one of them; gap `data-test`."""
MOST_SUBSTITUTIONS = 24
STEPS_FOR_SUBSTITUTIONS = 40_000
"""The runs with other constants, to find the one that assumes a width. The finding then has no note on it."""


@dataclass(frozen=True)
class Limits:
    # The host analysis: calls. A context is one set of arguments, and of memory that the function reads.

    context_nodes_per_call_site: int = 20_000
    """Divided by a function's size, its contexts at one call site. Further calls are on an unknown route; reported."""
    fewest_contexts_per_call_site: int = 16
    """What even the largest function gets."""
    most_contexts_per_call_site: int = 300
    """What even the smallest function stops at."""
    most_later_contexts: int = 8
    """The recursive or cut-off calls that keep their values. Reported if another loses a device or a callable."""
    most_settling_rounds: int = 4
    """The runs of a file for its members and globals to settle. The last is then used as it is; reported."""
    largest_followed_helper: int = 300
    """In nodes, with its callees. A larger function that gives no integer or object is an opaque call."""
    largest_followed_bystander: int = 2000
    """Likewise for any that leads to no launch, query or other file. Reported if a launch of unknown size follows."""
    largest_followed_side_task: int = 600
    """Likewise for one that an imported caller does on the side. Its own file's analysis follows it."""

    # The host analysis: loops. One that is not unrolled runs until its values are stable, which closes no route but
    # forgets its counter. That is reported if the loop reads the counter and makes a launch of unknown size.

    most_unrolled_rounds: int = 64
    """Of a loop whose test is known."""
    most_counted_rounds: int = 16
    """A loop whose counter shows at once that it has more is not unrolled at all."""
    most_unrolled_nodes: int = 4000
    """For all the loops in one call of a function."""
    largest_unrolled_plain_loop: int = 80
    """In nodes. A larger one that neither launches nor asks the device is the program's own number crunching."""
    most_loops_in_unrolled_plain_loop: int = 2
    """Likewise for a nest, with the outer loop counted."""

    # The host analysis: memory tracking.

    tracked_nodes_per_entry: int = 150_000
    """The functions that are run from one entry point, or for one kernel. Further calls are opaque; reported."""
    tracked_nodes_per_imported_entry: int = 20_000
    """Of those, other files' code, if the entry point is theirs: each file that it calls runs it again."""
    most_pending_commands: int = 96
    """On one path, besides the newest. The oldest is then taken to have ended; reported if it uses known memory."""

    # Running kernels. A step is about one operator or statement, for all work-items at once. Each gives a gap `budget`.

    steps_per_run: int = 30_000
    steps_per_kernel: int = 100_000
    """For a kernel as it is written, in one pass over a file. Tests of a fault may take as many again."""
    steps_per_plain_kernel: int = 8000
    """Likewise for one with no local memory, sub-group or collective."""
    steps_per_file: int = 2_000_000
    """Its passes share them by their targets. Past them a kernel gets one launch, and past twice as many, none."""
    chains_per_launch: int = 8
    """The chains of calls that lead to a launch with different terms."""
    choices_per_launch: int = 4
    """Of inputs, to take both arms of the tests on them."""
    work_items_per_run: int = 2048
    """Of a larger launch, the first work-groups and the last are run. That is a gap only if code goes unreached."""


_SCALES = {"quick": 1 / 4, "normal": 1, "deep": 8}
_NEVER_LOWERED = ("most_later_contexts", "most_settling_rounds")
"""With less, a guard could be missed, and that is a false alarm."""


def limits_for(effort: str) -> Limits:
    """`effort` is `quick`, `normal` or `deep`."""
    scale = _SCALES[effort]
    return Limits(
        **{
            name: max(int(normal * scale), normal if name in _NEVER_LOWERED else 1)
            for name, normal in asdict(Limits()).items()
        }
    )
