package dev.tensite.server.protocol;

import dev.tensite.Port;
import dev.tensite.Tensor;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A request for inference.
 *
 * @param outputs the wanted outputs in order, and whether each is wanted in binary; empty for all
 * @param binaryOutputs whether outputs are in binary when the request lists none
 * @param timeout the client's own limit, in Triton's {@code timeout} parameter
 */
public record InferRequest(
        @Nullable String id,
        Map<String, Tensor> inputs,
        SequencedMap<String, Boolean> outputs,
        boolean binaryOutputs,
        @Nullable Duration timeout) {

    /**
     * Decodes a body. Every shape is held against its data before anything is allocated for it.
     *
     * @param inputs what the model declares, which is all that describes a body without JSON
     * @param pay is told the size of the tensors before they are made
     * @throws dev.tensite.server.limits.Refusal if the body is no sound request
     */
    public static InferRequest decode(Body body, List<Port> inputs, LongConsumer pay) {
        return body.jsonSize() == 0 ? RawRequest.decode(body, inputs, pay) : RequestDecoder.decode(body, pay);
    }

    boolean wantsBinary(String output) {
        return outputs.getOrDefault(output, binaryOutputs);
    }
}
