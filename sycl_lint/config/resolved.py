"""Options, configuration files and compilation databases together: what holds for each file and target."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce
from itertools import chain
from typing import TYPE_CHECKING

from sycl_lint.config.compile_flags import check_compile_flags, combine_flags, put_on_top
from sycl_lint.config.config import CONFIG_NAMES, Config, Layer, config_in, load_config
from sycl_lint.config.effort import check_effort
from sycl_lint.config.options import Options
from sycl_lint.config.path_globs import PathGlobs
from sycl_lint.config.rules import all_rules
from sycl_lint.config.target_lists import distinct_targets, matches_any, parse_targets
from sycl_lint.config.units import CompileFlags, Unit
from sycl_lint.config.warning_flags import check_warning_flags, severities
from sycl_lint.config.work_tree import work_tree_of
from sycl_lint.diagnostics import Severity
from sycl_lint.errors import UsageError
from sycl_lint.source.documents import is_within
from sycl_lint.targets.targets import Target

if TYPE_CHECKING:
    from sycl_lint.config.database import Database

_NO_TARGETS = (
    "no targets: name the GPUs to check for, as in --targets amd_gpu_gfx90a,nvidia_gpu_sm_80, "
    'or put targets = ["amd_gpu_gfx90a"] in .sycl-lint.toml, '
    "or pass -p with a build that uses -fsycl-targets; --list-targets shows the names"
)


def _for_target(flags: CompileFlags, target: Target) -> CompileFlags:
    """A target that only one implementation has settles which it is."""
    if target.implementation and flags.implementation not in (None, target.implementation):
        raise UsageError(f"the target '{target.spelling}' needs --implementation {target.implementation}")
    return flags._replace(implementation=target.implementation) if target.implementation else flags


class Settings:
    """As in ruff, each file takes the configuration nearest to it, or else that of the working folder."""

    def __init__(self, options: Options, is_visible: Callable[[str], bool] = lambda _: True) -> None:
        """`is_visible` tells which configurations count, besides that of the working folder."""
        check_warning_flags(options.warnings)
        check_compile_flags(options.flags)
        check_effort(options.effort)
        self.options = options
        self._targets = parse_targets(options.targets)
        if options.targets and not self._targets:
            raise UsageError(_NO_TARGETS)
        self._exclude = PathGlobs(options.exclude, os.getcwd(), "--exclude")
        self._nearest: dict[str, Config | None] = {}
        self._excluded: dict[str, bool] = {}
        self._databases: dict[str, Database] = {}
        self._severities: dict[tuple[str | None, Target | None], dict[str, Severity]] = {}
        self._trees: dict[str, str] = {}
        self._is_visible = is_visible
        if options.config is not None:
            self._home = load_config(os.path.abspath(options.config))
        else:
            self._home = self._nearest_config(os.getcwd()) or Config()

    def config_for(self, path: str | None) -> Config:
        if path is None or self.options.config is not None:
            return self._home
        return self._nearest_config(os.path.dirname(path)) or self._home

    def load_databases(self) -> None:
        """Raises UsageError if the main one is broken. That of an override is read when a file needs it."""
        if path := self.options.compile_commands or next((layer.compile_commands for layer in self._home.layers), None):
            self._database(path)

    def require_targets(self, unbuilt_files: Sequence[str], other_files: Sequence[str]) -> None:
        """Every SYCL file needs a list of targets, even if `only-targets` empties it. A commit with none needs none."""
        if not all(map(self.targets_for, unbuilt_files)):
            raise UsageError(_NO_TARGETS)
        if other_files and not self.options.from_hook and not any(map(self.targets_for, other_files)):
            raise UsageError(_NO_TARGETS)

    def is_excluded(self, path: str) -> bool:
        if path not in self._excluded:
            self._excluded[path] = self._matches_an_exclusion(path)
        return self._excluded[path]

    def _matches_an_exclusion(self, path: str) -> bool:
        if self._exclude.matches(path):
            return True
        # The outer configuration goes first, so that none is read in a folder that it excludes.
        if self._home.exclude and is_within(path, self._home.exclude.folder) and self._home.exclude.matches(path):
            return True
        exclude = self.config_for(path).exclude
        return exclude is not None and exclude.matches(path)

    def named_targets(self, path: str | None) -> tuple[Target, ...]:
        """Those that the user listed. Empty if they are left to the database."""
        return self._targets or self.config_for(path).targets

    def targets_for(self, path: str) -> tuple[Target, ...]:
        """Before `only-targets`."""
        targets = self.named_targets(path)
        if not targets:
            databases = [database] if (database := self._database_for(path, None)) else []
            databases += self._databases_by_target(path)
            targets = distinct_targets(target for database in databases for target in database.targets_for(path))
        return targets

    def is_built_for(self, path: str, target: Target) -> bool:
        layers = self.config_for(path).layers_for(path, target)
        lists = [layer.only_targets for layer in layers if layer.only_targets is not None]
        return not lists or any(matches_any(target, globs) for globs in lists)

    def builds_for(self, path: str) -> list[tuple[CompileFlags, tuple[Target, ...]]]:
        """Each set of flags that the file is compiled with, and the targets that share it."""
        builds: dict[CompileFlags, tuple[Target, ...]] = {}
        for target in self.targets_for(path):
            if not self.is_built_for(path, target):
                continue
            configured = combine_flags([layer.flags for layer in self.config_for(path).layers_for(path, target)])
            database = self._database_for(path, target)
            implied = CompileFlags(implementation=self._implied_implementation(path, target))
            for recorded in database.flags_for(path, target, self._tree_of(path)) if database else [CompileFlags()]:
                flags = reduce(put_on_top, (implied, recorded, configured, self.options.flags))
                flags = _for_target(flags, target)
                builds[flags] = distinct_targets((*builds.get(flags, ()), target))
        return list(builds.items())

    def _implied_implementation(self, path: str, target: Target) -> str | None:
        """A target that only one implementation has speaks for those beside it, except DPC++'s triples and builds."""
        implied = next(filter(None, (each.implementation for each in self.targets_for(path))), None)
        if implied is None or target.is_generic:
            return None
        database = self._database_for(path, target)
        return None if database and database.has_sycl_flag(path, target, self._tree_of(path)) else implied

    def database_gaps(self, unit: Unit) -> list[str]:
        databases = ((self._database_for(unit.path, target), target) for target in unit.targets)
        tree = self._tree_of(unit.path)
        return [gap for database, target in databases if database for gap in database.gaps_for(unit.path, target, tree)]

    def is_part_of_a_database(self, path: str) -> bool:
        return any(database.is_read_from(path) for database in self._known_databases())

    def flags_text(self) -> str:
        """The flags of the command line, of the configurations met so far and of their databases, to search."""
        typed = (self.options.flags, *(layer.flags for layer in self._known_layers()))
        words = (word for flags in typed for word in (*flags.macros, *flags.forced_includes))
        return "\n".join((*words, *(database.text for database in self._known_databases())))

    def is_built_without_sycl(self, path: str) -> bool:
        """Whether, for every target, a database that has `-fsycl` commands compiles this file without it."""
        databases = {self._database_for(path, target) for target in self.targets_for(path)}
        return bool(databases) and all(database and database.omits_sycl_flag(path) for database in databases)

    def severity(self, rule: str, path: str | None, target: Target | None) -> Severity | None:
        """None if the rule is off there."""
        if self.options.no_warnings:
            return None
        if (path, target) not in self._severities:
            configured = (flag for layer in self.config_for(path).layers_for(path, target) for flag in layer.warnings)
            self._severities[path, target] = severities((*configured, *self.options.warnings))
        return self._severities[path, target].get(rule)

    def effort_for(self, path: str) -> str:
        return self.options.effort or self.config_for(path).effort

    def needs_of(self, unit: Unit) -> tuple[str, ...]:
        """Of the rules that are on for some target, in the unit's file or in one of the user's headers."""
        headers = (path for path in unit.headers if not unit.flags.is_library(path))
        paths = chain([unit.path], (path for path in headers if not self.is_excluded(path)))
        needed, left = set[str](), [rule for rule in all_rules() if rule.needs]
        for path in paths:
            enabled = [rule for rule in left if any(self.severity(rule.name, path, each) for each in unit.targets)]
            needed.update(rule.needs for rule in enabled if rule.needs)
            left = [rule for rule in left if rule.needs not in needed]
            if not left:
                break
        return tuple(sorted(needed))

    def baseline_for(self, path: str | None) -> str | None:
        named = self.options.write_baseline or self.options.baseline
        return os.path.abspath(named) if named else self.config_for(path).baseline

    def documents(self) -> dict[str, str]:
        """The configurations and databases met so far, and what each is."""
        configs = {config.path: "a configuration file" for config in self._known_configs() if config.path}
        return configs | {database.path: "a compilation database" for database in self._known_databases()}

    def baselines(self) -> list[str]:
        """All that are named, even where another takes precedence."""
        named = (self.options.baseline, self.options.write_baseline, *(c.baseline for c in self._known_configs()))
        return list(filter(None, named))

    def _nearest_config(self, folder: str) -> Config | None:
        if folder not in self._nearest:
            parent = os.path.dirname(folder)
            self._nearest[folder] = self._config_in(folder) or (
                self._nearest_config(parent) if parent != folder else None
            )
        return self._nearest[folder]

    def _config_in(self, folder: str) -> Config | None:
        present = (path for name in CONFIG_NAMES if os.path.lexists(path := os.path.join(folder, name)))
        return config_in(folder) if is_within(os.getcwd(), folder) or any(map(self._is_visible, present)) else None

    def _tree_of(self, path: str) -> str:
        """The top of the checkout that holds the file, as far as it can be told."""
        folder = os.path.dirname(path)
        if folder not in self._trees:
            shared = os.getcwd()
            while not is_within(folder, shared) and shared != os.path.dirname(shared):
                shared = os.path.dirname(shared)
            configs = (os.path.dirname(config.path) for config in (self._home, self.config_for(path)) if config.path)
            tops = (top for top in (shared, *configs) if is_within(folder, top))
            self._trees[folder] = work_tree_of(folder) or min(tops, key=len, default=folder)
        return self._trees[folder]

    def _known_databases(self) -> list["Database"]:
        """That of an override may not have been generated in this clone."""
        named = (self.options.compile_commands, *(layer.compile_commands for layer in self._known_layers()))
        found = []
        for name in dict.fromkeys(filter(None, named)):
            with suppress(UsageError):
                found.append(self._database(name))
        return found

    def _known_configs(self) -> list[Config]:
        return list({config.path: config for config in (self._home, *self._nearest.values()) if config}.values())

    def _known_layers(self) -> list[Layer]:
        return [layer for config in self._known_configs() for layer in config.layers]

    def _database_for(self, path: str, target: Target | None) -> "Database | None":
        configured = [layer.compile_commands for layer in self.config_for(path).layers_for(path, target)]
        named = [name for name in (*configured, self.options.compile_commands) if name is not None]
        return self._database(named[-1]) if named else None

    def _databases_by_target(self, path: str) -> list["Database"]:
        """With one build for each vendor, the targets are spread over several databases."""
        return [
            self._database(layer.compile_commands)
            for layer in self.config_for(path).layers
            if layer.compile_commands and layer.when_target and self.options.compile_commands is None
            if layer.when_path is None or layer.when_path.matches(path)
        ]

    def _database(self, path: str) -> "Database":
        from sycl_lint.config.database import Database

        if path not in self._databases:
            self._databases[path] = Database(os.path.abspath(path))
        return self._databases[path]
