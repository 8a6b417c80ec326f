package dev.tensite.server.http;

import dev.tensite.CancelledException;
import dev.tensite.Port;
import dev.tensite.Result;
import dev.tensite.RunOptions;
import dev.tensite.server.limits.Admission;
import dev.tensite.server.limits.Deadline;
import dev.tensite.server.limits.MemoryBudget;
import dev.tensite.server.limits.Refusal;
import dev.tensite.server.limits.Spool;
import dev.tensite.server.models.ServedModel;
import dev.tensite.server.protocol.Body;
import dev.tensite.server.protocol.Coding;
import dev.tensite.server.protocol.InferRequest;
import dev.tensite.server.protocol.InferResponse;
import dev.tensite.server.status.ServerState;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The course of a request for inference, all on the thread that received it. It takes a turn only once its body is
 * here, and gives it up before it answers, so no client's pace holds up another's request.
 */
final class Inference {
    private static final String SITE_HEADER = "Tensite-Site";

    /** Below this many bytes of outputs, a response fits a packet either way. */
    private static final int WORTH_COMPRESSING = 256;

    private final ServerState server;

    Inference(ServerState server) {
        this.server = server;
    }

    void answer(Exchange exchange, String name, @Nullable String version) throws IOException, InterruptedException {
        server.repository().catalog().find(name, version);
        server.admission().requireRoom();
        try (MemoryBudget.Account memory = server.memory().open()) {
            InferResponse response = compute(exchange, name, version, memory);
            memory.replaceWith(response.tensorBytes());
            send(exchange, response, memory);
        }
    }

    private InferResponse compute(Exchange exchange, String name, @Nullable String version, MemoryBudget.Account memory)
            throws InterruptedException {
        long limit = server.limits().bodyBytes();
        Coding coding = Coding.of(exchange.header("Content-Encoding"));
        Spool sent = new Spool(memory::take);
        exchange.readBody(sent, limit);
        try (Admission.Turn turn = server.admission().enter(exchange.deadline())) {
            // Under overload, clients give up and try again. Work for those that left would keep the queue full.
            if (turn.waited() && exchange.clientHasLeft()) {
                throw new Refusal(Refusal.CLIENT_LEFT, "the client closed the connection while its request waited");
            }
            Body body = Body.of(sent, coding, exchange.header(Body.JSON_LENGTH), limit);
            List<Port> inputs =
                    server.repository().catalog().find(name, version).model().inputs();
            return run(InferRequest.decode(body, inputs, memory::take), name, version, exchange.deadline());
        }
    }

    private InferResponse run(InferRequest request, String name, @Nullable String version, Deadline longest) {
        Duration asked = request.timeout();
        Deadline deadline = asked == null ? longest : longest.atMost(asked);
        if (deadline.hasPassed()) {
            throw deadline.missed(Refusal.TIMED_OUT, "waited to run; try again later");
        }
        RunOptions options = RunOptions.builder()
                .deadline(deadline.remaining())
                .outputs(request.outputs().keySet().toArray(String[]::new))
                .build();
        try (ServedModel.Lease model = server.repository().lease(name, version)) {
            Result result = model.run(request.inputs(), options);
            server.traffic().of(name).routed(result.route());
            return InferResponse.to(request, name, model.id().version(), result);
        } catch (CancelledException _) {
            throw deadline.missed(Refusal.TIMED_OUT, "ran; send less at once, or allow more time");
        }
    }

    private static void send(Exchange exchange, InferResponse response, MemoryBudget.Account memory)
            throws IOException {
        boolean binary = !response.binary().isEmpty();
        Spool json = new Spool(memory::take);
        if (binary) {
            response.writeJson(json);
            exchange.setHeader(Body.JSON_LENGTH, Long.toString(json.size()));
        }
        Coding coding = response.tensorBytes() < WORTH_COMPRESSING
                ? Coding.IDENTITY
                : Coding.choose(exchange.acceptedCodings(), binary);
        if (coding != Coding.IDENTITY) {
            exchange.setHeader("Content-Encoding", coding.header());
        } else if (binary) {
            exchange.setHeader("Content-Length", Long.toString(json.size() + response.binaryBytes()));
        }
        exchange.setHeader(SITE_HEADER, response.leg().site());
        try (OutputStream body = coding.encode(exchange.begin(binary ? "application/octet-stream" : Exchange.JSON))) {
            if (binary) {
                json.open().transferTo(body);
                response.writeBinary(body);
            } else {
                response.writeJson(body);
            }
        }
    }
}
