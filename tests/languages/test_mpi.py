"""usage: test_mpi.py MPIRUN EXAMPLE GPU_PLUGIN_FOLDER

Runs the MPI example on this machine alone."""

import os
import re
import subprocess
import sys
import unittest

MPIRUN, EXAMPLE, GPU_PLUGINS = sys.argv[1:]
RIGHT = "Scan of 1000003: 0 wrong. Product of 101 rows: 0 wrong."
# Shared memory and loopback only, with more ranks than cores, and as root in a container.
OPTIONS = """--allow-run-as-root --oversubscribe --bind-to none --timeout 200 --mca plm isolated --mca pml ob1
    --mca btl self,vader --mca btl_vader_single_copy_mechanism none --mca oob_tcp_if_include lo
    --mca mpi_yield_when_idle 1""".split()


def run(*commands, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "WEFT_DEVICE"} | variables
    return subprocess.run([MPIRUN, *OPTIONS, *commands], env=environment, capture_output=True, text=True)


class Example(unittest.TestCase):
    def devices(self, ranks, **variables):
        """Checks the results, and gives each rank's device."""
        result = run("-n", str(ranks), EXAMPLE, **variables)
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        self.assertIn(RIGHT, result.stdout)
        found = dict(re.findall(rf"Rank (\d+) of {ranks} is on (\S+)\.", result.stdout))
        return [found[str(rank)] for rank in range(ranks)]


class Cpu(Example):
    def test_one_two_and_three_ranks(self):
        for ranks in 1, 2, 3:
            self.assertEqual(self.devices(ranks, WEFT_DEVICE="cpu"), ["cpu:0"] * ranks)

    def test_a_failure_on_one_rank_ends_all(self):
        failing = ["-n", "1", "env", "WEFT_DEVICE=nonesuch", EXAMPLE]
        result = run("-n", "2", EXAMPLE, ":", *failing, WEFT_DEVICE="cpu")
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertRegex(result.stderr, r'rank 2: WEFT_NOT_FOUND: .*"nonesuch"')
        self.assertNotIn("wrong", result.stdout)


class SeveralGpus(Example):
    """`first` has GPUs 1 and 2. `second` ranks lower, and has 2, 3, and two with no UUID."""

    def choices(self, ranks, **variables):
        return " ".join(self.devices(ranks, WEFT_BACKEND_PATH=GPU_PLUGINS, **variables))

    def test_each_gpu_is_taken_once(self):
        self.assertEqual(self.choices(5), "first:0 first:1 second:1 second:2 second:3")

    def test_ranks_share_the_gpus_of_the_named_backend(self):
        self.assertEqual(self.choices(3, WEFT_DEVICE=" FIRST "), "first:0 first:1 first:0")

    def test_a_named_device_serves_all(self):
        self.assertEqual(self.choices(2, WEFT_DEVICE="second:0"), "second:0 second:0")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
