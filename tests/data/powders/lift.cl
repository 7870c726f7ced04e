float3 force(const prill_body sphere, const float time) {
    return (float3)(0.0f, 0.0f, 0.75f);
}
