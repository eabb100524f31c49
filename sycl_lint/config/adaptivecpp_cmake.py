"""AdaptiveCpp under CMake. A launcher swaps the compiler for `acpp`, and the database shows nothing of that."""

from collections.abc import Sequence
from contextlib import suppress

from sycl_lint.config import adaptivecpp_command
from sycl_lint.config.cmake_cache import cached_values, find_cmake_cache
from sycl_lint.config.code_generation import has_intels_driver
from sycl_lint.config.compile_flags import split_compile_flags
from sycl_lint.config.compiler_command import programs_of
from sycl_lint.errors import UsageError
from sycl_lint.source.documents import relative_path
from sycl_lint.targets.targets import Target


class AdaptiveCppInCMake:
    """For one database. Each `folder` is that in which a command runs."""

    def __init__(self, database: str) -> None:
        self._database = database
        self._cache_by_folder: dict[str, str | None] = {}
        self._lists_by_cache: dict[str | None, list[str]] = {None: []}

    def launches(self, arguments: Sequence[str], folder: str) -> bool:
        """Whether the command's include folders give it away. DPC++ may be given them too."""
        if any(word.startswith("-fsycl") for word in arguments) or "dpcpp" in programs_of(arguments):
            return False
        try:
            flags = split_compile_flags(arguments, folder)[0]
        except UsageError:  # It is reported if the command's own file is checked.
            return False
        has_folder = any(map(adaptivecpp_command.is_its_include_folder, (*flags.system_dirs, *flags.include_dirs)))
        return has_folder and (not has_intels_driver(arguments) or self.is_configured(folder))

    def is_configured(self, folder: str) -> bool:
        """Its package leaves the variable for targets in the cache, if only empty."""
        return bool(self._target_lists(folder))

    def targets(self, folder: str) -> tuple[Target, ...]:
        try:
            return adaptivecpp_command.targets_of(self._launcher_flags(folder))
        except UsageError as error:
            raise UsageError(f"{relative_path(self.cache_for(folder) or folder)}: {error}") from error

    def flows(self, folder: str) -> tuple[str, ...]:
        with suppress(UsageError):  # It is reported where the targets are taken from the cache.
            return adaptivecpp_command.flows_of(self._launcher_flags(folder))
        return ()

    def cache_for(self, folder: str) -> str | None:
        if folder not in self._cache_by_folder:
            self._cache_by_folder[folder] = find_cmake_cache(folder, self._database)
        return self._cache_by_folder[folder]

    def _launcher_flags(self, folder: str) -> list[str]:
        return [f"--acpp-targets={names}" for names in self._target_lists(folder) if names][:1]

    def _target_lists(self, folder: str) -> list[str]:
        if (path := self.cache_for(folder)) and path not in self._lists_by_cache:
            self._lists_by_cache[path] = cached_values(path, adaptivecpp_command.target_variables())
        return self._lists_by_cache[path]
