float3 rule(const prill_pair pair, const float time) {
    return -strength * pair.normal;
}
