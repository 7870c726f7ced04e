// The benchmark's measure of memory bandwidth.

kernel void number_records(global uint4 *from, global uint4 *to) {
    from[get_global_id(0)] = (uint4)((uint)get_global_id(0));
    to[get_global_id(0)] = (uint4)(0u);
}

kernel void copy_records(global const uint4 *restrict from, global uint4 *restrict to) {
    to[get_global_id(0)] = from[get_global_id(0)];
}
