"""weft compile, with the compilers that are installed. A language that has none is skipped."""

import json
import os
import re
import stat
import subprocess
import sys
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness import ToolTest

PROGRAM = os.environ["WEFT_COMMAND"]
EXIT_SKIPPED = 77
MARK = "\ufeff"
HEADS = {".cl": "__kernel void answer(__global int *out)", ".cu": "__global__ void answer(int *out)"}


def needs_compiler(suffix):
    """Skips only for a compiler that is missing: any other failure is left for the tests to show."""
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "empty" + suffix)
        source.touch()
        result = subprocess.run(
            [PROGRAM, "compile", source, "--target", "sm_80", "--json"],
            env={**os.environ, "WEFT_CACHE_DIR": folder},
            capture_output=True,
            text=True,
            check=False,
        )
    outcome = json.loads(result.stdout)
    return unittest.skipIf(outcome["status"] == "WEFT_UNSUPPORTED", outcome["message"])


needs_clang, needs_nvrtc = needs_compiler(".cl"), needs_compiler(".cu")


class CompileTest(ToolTest):
    program = PROGRAM
    suffix = ".cl"

    def setUp(self):
        super().setUp()
        self.addCleanup(os.chdir, Path.cwd())
        os.chdir(self.scratch)

    def run_tool(self, *arguments, **options):
        return super().run_tool(*arguments, **{"WEFT_CACHE_DIR": str(self.scratch / "cache"), **options})

    def write(self, name, text):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    def source(self, before="", body="*out = VALUE;", stem="kernel"):
        return self.write(stem + self.suffix, f"{before}{HEADS[self.suffix]} {{ {body} }}\n")

    def compile(self, source, *arguments, **options):
        return self.run_tool("compile", source, "--target", "sm_80", *arguments, **options)

    def ptx(self, source, *arguments, **options):
        return self.compile(source, "-o", "/dev/stdout", *arguments, **options).stdout

    def stored(self, ptx):
        """The numbers of four digits in the code. Every test's VALUE is one."""
        return [int(number) for number in re.findall(r"(?m), (\d{4});$", ptx)]

    def assert_stores(self, value, source, *arguments, **options):
        self.assertEqual(self.stored(self.ptx(source, *arguments, **options)), [value])

    def assert_fails(self, complaint, source, *arguments, **options):
        result = self.compile(source, *arguments, code=1, **options)
        self.assertIn(complaint, result.stderr)
        self.assertEqual(result.stdout, "")
        return result.stderr


class WithNoCompiler(CompileTest):
    def test_help(self):
        self.assertRegex(self.run_tool("--help").stdout, r"(?m)^  compile ")
        self.assertIn("Usage: weft compile ", self.run_tool("compile", "--help").stdout)

    def test_usage_errors(self):
        self.assert_usage_error(["compile", "-t", "sm_80"], "no file")
        self.assert_usage_error(["compile", "a.cl"], "no target")
        self.assert_usage_error(["compile", "a.cl", "b.cl", "-t", "sm_80"], "b.cl")
        self.assert_usage_error(["compile", "a.cl", "--target"], "--target")
        self.assert_usage_error(["compile", "a.cl", "-t", "sm_80", "--fast"], "--fast")

    def test_bad_sources(self):
        self.assert_fails("absent.cl", "absent.cl")
        self.assert_fails(".cl, .cu or .ptx", self.write("kernel.txt", ""))
        self.assert_fails("PTX already", self.write("kernel.ptx", ""))
        Path("wide.cl").write_text("kernel", encoding="utf-16")
        self.assert_fails("UTF-16", "wide.cl")
        os.truncate(self.write("vast.cl", ""), (16 << 20) + 1)
        self.assert_fails("16 MiB", "vast.cl")

    def test_bad_options(self):
        source = self.source()
        self.assert_fails('"gfx90a" is not a target', source, "--target", "gfx90a")
        self.assert_fails("-DNAME=VALUE", source, "-D", "1=2")
        self.assert_fails("-fplugin=x.so", source, "-X", "-fplugin=x.so")
        self.assert_fails("no templates", source, "--kernel", "scan<int>")
        self.assert_fails("name is empty", source, "-o", "")

    def test_a_missing_compiler_is_named(self):
        self.assert_fails("WEFT_CLANG", self.source(), WEFT_CLANG="./absent")
        self.assert_fails("install NVRTC", self.write("kernel.cu", ""), WEFT_NVRTC="./absent")

    def test_no_input_is_overwritten(self):
        source = self.source('#include "outer.h"\n')
        inputs = [source, self.write("outer.h", "#include <inner.h>\n"), self.write("parts/inner.h", "\n")]
        before = [path.read_bytes() for path in inputs]
        os.symlink(source, "soft.ptx")
        os.link(source, "hard.ptx")
        for output in (source, f"parts/../{source}", "soft.ptx", "hard.ptx"):
            self.assert_fails("the source itself", source, "-Iparts", "-DVALUE=1", "-o", output)
        for output in inputs[1:]:
            self.assert_fails(f"included by {source}", source, "-Iparts", "-DVALUE=1", "-o", output)
        self.assertEqual([path.read_bytes() for path in inputs], before)


class EitherLanguage(CompileTest):
    def test_the_output_describes_its_kernels(self):
        result = self.compile(self.source(), "-DVALUE=1234", "-o", "out.ptx")
        self.assertEqual(result.stdout + result.stderr, "")
        ptx = Path("out.ptx").read_text()
        self.assertTrue(ptx.startswith("// weft-ptx 1\n"))
        self.assertRegex(ptx, r"(?m)^// weft kernel \S+ 0 0 0 answer\n// weft parameter global - \S+ int$")
        self.assertIn("\n.target sm_80\n", ptx)
        self.assertEqual(self.stored(ptx), [1234])

    def test_with_no_output_it_only_checks(self):
        source = self.source()
        self.assertEqual(self.compile(source, "-DVALUE=1").stdout, "")
        self.assertEqual(set(os.listdir()), {source.name, "cache", "plugins"})

    def test_json_gives_the_outcome(self):
        arguments = ("compile", self.source(), "-t", "sm_80", "--json")
        self.assertEqual(self.run_json(*arguments, "-DVALUE=1"), {"status": "WEFT_OK", "message": None})
        failure = self.run_json(*arguments, code=1)
        self.assertEqual(failure["status"], "WEFT_COMPILE_FAILED")
        self.assertIn("VALUE", failure["message"])

    def test_an_error_has_its_place_and_keeps_the_old_output(self):
        output = self.write("out.ptx", "old")
        log = self.assert_fails("VALUE", self.source("\r\n\r\n", stem="my work/a b"), "-DN=1", "-o", output)
        self.assertRegex(log, rf"my work/a b\{self.suffix}[:(]3[:)]")
        self.assertEqual(output.read_text(), "old")

    def test_warnings_do_not_crowd_out_the_error(self):
        self.assert_fails("unheard_of", self.source(body="*out == 1;\n" * 300 + "*out = unheard_of;"))

    def test_options_apply_in_order(self):
        self.write("my parts/value.h", "#ifndef EXTRA\n#define VALUE BASE + 1\n#endif\n")
        source = self.source("#include <value.h>\n")
        self.assert_stores(2001, source, "-I", "my parts", "-DEXTRA", "-D", "BASE=2 * 1000", "-UEXTRA")

    def test_files_as_people_save_them(self):
        for mark, end in (("", "\n"), (MARK, "\n"), ("", "\r\n"), (MARK, "\r\n"), ("", "\r")):
            with self.subTest(mark=mark, end=end):
                self.write("value.h", f"{mark}// café{end}#define VALUE \\{end} 1234")
                self.assert_stores(1234, self.source(f'{mark}// café{end}#include "value.h"{end}'))

    def test_a_linked_header_includes_from_beside_the_link(self):
        self.write("elsewhere/outer.h", f'{MARK}#include "value.h"\n')
        self.write("elsewhere/value.h", "#define VALUE 1111\n")
        self.write("value.h", "#define VALUE 2222\n")
        os.symlink("elsewhere/outer.h", "outer.h")
        self.assert_stores(2222, self.source('#include "outer.h"\n'))

    def test_the_cache_follows_headers_options_and_targets(self):
        source = self.source("#include <value.h>\n", stem="own/kernel")
        self.write("value.h", "#error the working directory is not searched\n")
        for folder, base in (("far", 1000), ("far", 2000), ("own", 3000)):
            self.write(f"{folder}/value.h", f"#define VALUE {base} + N\n")
            self.assert_stores(base + 1, source, "-Ifar", "-DN=1")
        self.assert_stores(3002, source, "-Ifar", "-DN=2")
        self.assertIn("\n.target sm_86\n", self.ptx(source, "-Ifar", "-DN=2", "--target", "sm_86"))

    def test_a_damaged_or_unusable_cache_changes_nothing(self):
        source = self.source("#define VALUE 1234\n")
        first = self.ptx(source)
        (entry,) = Path("cache").iterdir()
        entry.write_bytes(entry.read_bytes().replace(b"1234", b"4321"))
        self.assertEqual(self.ptx(source), first)
        self.assertEqual(self.ptx(source, WEFT_CACHE_DIR=str(source / "cache")), first)

    def test_several_at_once_leave_one_whole_output(self):
        source = self.source()
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda _: self.compile(source, "-DVALUE=1234", "-o", "out.ptx"), range(4)))
        self.assertEqual(Path("out.ptx").read_text(), self.ptx(source, "-DVALUE=1234"))
        self.assertEqual(set(os.listdir()), {source.name, "out.ptx", "cache", "plugins"})


@needs_clang
class OpenclC(EitherLanguage):
    def test_a_warning_fails_only_under_werror(self):
        source = self.source("#warning mind this\n#define VALUE 1234\n")
        self.assert_stores(1234, source)
        self.assert_fails("mind this", source, "-X", "-Werror")

    def test_an_image_is_refused_by_name(self):
        self.assert_fails("canvas", self.write("image.cl", "kernel void paint(image2d_t canvas) {}"))


@needs_nvrtc
class CudaC(EitherLanguage):
    suffix = ".cu"

    def test_instances_are_compiled_on_request(self):
        source = self.write("fill.cu", "template <int N> __global__ void fill(int *out) { *out = N; }")
        ptx = self.ptx(source, "-k", "fill<1111>", "--kernel", "fill<2222>")
        self.assertCountEqual(re.findall(r"weft kernel \S+ 0 0 0 (.*)", ptx), ["fill<1111>", "fill<2222>"])
        self.assertCountEqual(self.stored(ptx), [1111, 2222])
        self.assert_fails("absent<int>", source, "-k", "absent<int>")

    def test_flags_reach_nvrtc(self):
        source = self.source(body="*out = sinf(*out) * 100;")
        self.assertNotIn("sin.approx", self.ptx(source))
        self.assertIn("sin.approx", self.ptx(source, "--option=--use_fast_math"))
        self.assert_fails("--no-such-flag", source, "-X", "--no-such-flag")

    def test_ndebug_removes_assertions(self):
        for header in ("assert.h", "cassert"):
            source = self.source(f"#include <{header}>\n", body="assert(*out);")
            self.assertIn("__assertfail", self.ptx(source))
            self.assertNotIn("__assertfail", self.ptx(source, "-DNDEBUG"))


@needs_clang
class Output(CompileTest):
    def setUp(self):
        super().setUp()
        self.kernel = self.source("#define VALUE 1234\n")

    def test_an_unwritable_place_is_named(self):
        for output in ("absent/out.ptx", "plugins", f"{self.kernel}/out.ptx", "/dev/full"):
            self.assert_fails(f"cannot write {output}", self.kernel, "-o", output)
        self.assertEqual(set(os.listdir()), {self.kernel.name, "cache", "plugins"})

    def test_a_replaced_file_keeps_its_permissions(self):
        output = self.write("out.ptx", "old")
        output.chmod(0o600)
        self.compile(self.kernel, "-o", output)
        self.assertEqual(self.stored(output.read_text()), [1234])
        self.assertEqual(stat.S_IMODE(output.stat().st_mode), 0o600)

    def test_a_link_stays_a_link_whether_or_not_its_target_exists(self):
        self.write("old.ptx", "old")
        for target in (Path("old.ptx"), Path("new.ptx")):
            link = Path(f"to-{target}")
            link.symlink_to(target)
            self.compile(self.kernel, "-o", link)
            self.assertTrue(link.is_symlink())
            self.assertEqual(self.stored(target.read_text()), [1234])

    def test_standard_output_keeps_what_others_write_there(self):
        with open("log", "wb", buffering=0) as log:
            log.write(b"before\n")
            self.compile(self.kernel, "-o", "/dev/stdout", stdout=log)
            log.write(b"after\n")
        self.assertEqual(Path("log").read_text(), f"before\n{self.ptx(self.kernel)}after\n")


del EitherLanguage  # it runs only through the two languages

if __name__ == "__main__":
    tally = unittest.main(verbosity=2, exit=False).result
    sys.exit(1 if not tally.wasSuccessful() else EXIT_SKIPPED if len(tally.skipped) >= tally.testsRun else 0)
