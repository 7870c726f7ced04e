// The fault of PoCL 7.1 that is_work_item in kernels/core/lanes.h works round. With `in` holding 0, 1, 2, 3, 4 and
// `out` holding zeros, each of six work-items should leave 10. In groups of one, each leaves 20; in groups of four, the
// first leaves 0.
kernel void add_sum(global const uint *in, global uint *out) {
    if (in[0])
        return;
    uint sum = 0;
#pragma nounroll
    for (uint i = 0; i < 5; i++)
        sum += in[i];
    if (sum > 100)
        return;
    if (get_global_id(0) < 6)
        out[get_global_id(0)] += sum;
}
