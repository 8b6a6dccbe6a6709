// Boost.Compute's add, sum and scan. It allocates its own temporaries, and has no way to be given any.
#include "tools/peers/opencl/operands.h"

#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/transform.hpp>
#include <boost/compute/iterator/buffer_iterator.hpp>
#include <boost/version.hpp>
#include <cstdio>
#include <exception>

namespace {

namespace compute = boost::compute;

bench_status open_peer(const weft_device_info *device, char version[PEER_VERSION_BYTES]) {
    std::snprintf(version, PEER_VERSION_BYTES, "Boost.Compute %d.%d", BOOST_VERSION / 100000,
                  BOOST_VERSION / 100 % 1000);
    return opencl_open(device);
}

compute::buffer_iterator<float> at(bench_operand operand, size_t index = 0) {
    // An iterator holds no reference to its buffer, which opencl_load's own keeps alive.
    return compute::make_buffer_iterator<float>(compute::buffer(opencl.operands[operand]), index);
}

bench_status load(const bench_work *work, const bench_data *data) {
    if (work->type != BENCH_F32 || work->op != WEFT_SUM || work->m > 1 || work->in_offset || work->out_offset)
        return bench_fail(BENCH_UNSUPPORTED, "this peer is built for sums of whole f32 vectors only");
    return opencl_load(work, data);
}

bench_status start(const bench_work *work) try {
    compute::command_queue queue(opencl.queue);
    auto first = at(BENCH_A), last = at(BENCH_A, work->n), out = at(BENCH_OUT);
    switch (work->kind) {
    case BENCH_ADD: compute::transform(first, last, at(BENCH_B), out, compute::plus<float>(), queue); break;
    case BENCH_REDUCE: compute::reduce(first, last, out, queue); break;
    case BENCH_SCAN: compute::inclusive_scan(first, last, out, queue); break;
    default: return bench_fail(BENCH_UNSUPPORTED, "Boost.Compute has no %s", bench_kind_name(work->kind));
    }
    return BENCH_OK;
} catch (const std::exception &error) {
    return bench_fail(BENCH_ERROR, "Boost.Compute: %s", error.what());
}

} // namespace

const peer_table peer_module = {
    open_peer,     opencl_close, {load, start, opencl_finish, opencl_poison, opencl_download, opencl_unload},
    opencl_upload, nullptr,      nullptr,
    nullptr,       nullptr,      nullptr,
};
