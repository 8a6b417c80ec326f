package dev.tensite.formats.onnx.file;

import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.formats.onnx.wire.TensorProto;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A file that holds one ONNX tensor, as the inputs and outputs of ONNX's test cases do. */
public record TensorFile(String name, Tensor tensor) {
    /** Decodes such a file into a tensor of its own, which does not need the bytes afterwards. */
    public static TensorFile decode(MemorySegment bytes) {
        TensorProto proto = ModelFile.parseTensor(bytes);
        try (Arena arena = Arena.ofConfined()) {
            Tensor view = new TensorDecoder(bytes, null, arena).decode(proto);
            return new TensorFile(proto.getName(), Tensor.copyOf(view.type(), TensorMemory.view(view)));
        }
    }
}
