package dev.tensite.program;

/**
 * The matrix product of {@code [..., M, K]} and {@code [..., K, N]}, floats or integers. Both ranks are at least 2,
 * and the leading axes broadcast. 16-bit floats accumulate in float32 or wider.
 */
public record MatMul() implements Operation {
    @Override
    public String id() {
        return "matmul";
    }
}
