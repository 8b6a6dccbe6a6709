"""The peer benchmark, on the fixture plugin and the one peer that needs no library."""

import os
import shutil
import unittest

from harness import ToolTest, by


class Peers(ToolTest):
    program = os.environ["WEFT_PEERS"]

    def test_a_copy_stands_in_by_bytes_moved(self):
        report = self.run_json("--quick", "--json", "--only", "add")
        (add,) = report["results"]
        peer = add["peer"]
        self.assertEqual((add["status"], peer["status"], peer["name"]), ("ok", "ok", "threaded-copy"))
        self.assertAlmostEqual(add["ratio"] * add["seconds"] / peer["seconds"], 3 / 2, places=3)

    def test_a_wrong_result_fails_and_keeps_its_row(self):
        text = self.run_tool("--quick", "--only", "add", code=1, FIXTURE_ADD="wrong").stdout
        self.assertRegex(text, r"(?m)^add .* threaded-copy .* wrong$")

    def test_workspace_counts_as_extra_memory(self):
        (add,) = self.run_json("--quick", "--json", "--only", "add", FIXTURE_ADD="greedy")["results"]
        self.assertAlmostEqual(add["extra_share"], 1 / 3, delta=0.1)

    def run_from_scratch_folder(self):
        """There, the program finds only the peers that the test has put beside it."""
        self.program = shutil.copy(self.program, self.scratch)
        return self.run_json("--quick", "--json", "--only", "add", LD_LIBRARY_PATH=os.environ["BUILD_ROOT"])

    def test_a_peers_wrong_result_is_reported_with_its_row(self):
        shutil.copy(os.environ["IDLE_PEER"], self.scratch / "threaded-copy.so")
        (add,) = self.run_from_scratch_folder()["results"]
        self.assertEqual((add["status"], add["peer"]["status"]), ("ok", "wrong"))
        self.assertGreater(add["ratio"], 0)

    def test_a_peer_that_is_not_there_leaves_wefts_own_figures(self):
        report = self.run_from_scratch_folder()
        self.assertIn("threaded-copy.so", by("name", report["peers"])["threaded-copy"]["reason"])
        (add,) = report["results"]
        self.assertEqual((add["status"], add["peer"], add["ratio"]), ("ok", None, None))

    def test_a_named_peer_that_cannot_use_the_device_fails(self):
        self.assertIn("opencl-copy: ", self.run_tool("--peer", "opencl-copy", code=1).stderr)

    def test_the_kernels_set_needs_a_device_that_runs_them(self):
        self.assertIn("fixture:0 runs no kernels", self.run_tool("--set", "kernels", code=1).stderr)

    def test_usage_errors(self):
        self.assert_usage_error(["--only", "sort"], "sort")
        self.assert_usage_error(["--peer", "abacus"], "abacus")
        self.assert_usage_error(["--peer", "cub", "--only", "matmul"], "covers none")
        self.assert_usage_error(["surplus"], "surplus")
        self.assert_usage_error(["--set", "kernels", "--peer", "cub"], "--peer needs")
        self.assert_usage_error(["--set", "kernels", "--shape", "1,1,1"], "--shape needs")
        self.assert_usage_error(["--build-child", "--quick"], "--build-child")


if __name__ == "__main__":
    unittest.main()
