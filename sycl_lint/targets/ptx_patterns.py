"""The patterns of `ptx.toml`, whose head describes their syntax."""

from fnmatch import fnmatchcase

from sycl_lint.targets.ptx_text import Instruction


def fits(instruction: Instruction, pattern: str) -> bool:
    opcodes, *conditions = pattern.split()
    return instruction.opcode in opcodes.split("|") and all(_holds(instruction, condition) for condition in conditions)


def _holds(instruction: Instruction, condition: str) -> bool:
    if condition.startswith("!"):
        return not _holds(instruction, condition[1:])
    if condition.startswith("/"):
        return len(instruction.operands) == int(condition[1:])
    words = instruction.operands if condition.startswith("%") else instruction.modifiers
    return any(fnmatchcase(word, choice) for choice in condition.split("|") for word in words)
