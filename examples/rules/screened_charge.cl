// Like charges in a medium that screens them: the force of the potential coupling * exp(-r / screening_length) / r.
// Give a range of several screening lengths.
float3 rule(const prill_pair pair, const float time) {
    const float r = pair.distance;
    return coupling * exp(-r / screening_length) * (1 / r + 1 / screening_length) / r * pair.normal;
}
