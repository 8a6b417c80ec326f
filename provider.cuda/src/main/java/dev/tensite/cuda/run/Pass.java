package dev.tensite.cuda.run;

import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.cuda.driver.DeviceBlock;
import dev.tensite.cuda.driver.Timeline;
import dev.tensite.cuda.plan.Launch;
import dev.tensite.cuda.plan.Plan;
import dev.tensite.cuda.plan.Slot;
import dev.tensite.site.CallContext;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** One run of a plan, once it has its lane, its binding and its arena. */
record Pass(Plan plan, Binding binding, DeviceBlock arena, Lane lane, Traffic traffic, CallContext call) {
    /** Runs with some segments replayed from graphs, which are in order. */
    List<Tensor> run(List<Tensor> inputs, List<Graphs.Held> graphs) {
        upload(inputs);
        int position = 0;
        for (Graphs.Held held : graphs) {
            launchEagerly(position, held.segment().start());
            lane.stream().launch(held.graph());
            position = held.segment().end();
        }
        launchEagerly(position, plan.launches().size());
        List<Tensor> outputs = download();
        if (call.isObserved()) {
            plan.launches().forEach(launch -> report(launch, -1));
        }
        return outputs;
    }

    /** Runs eagerly, and reports how long each kernel took on the device. */
    List<Tensor> runTimed(List<Tensor> inputs, Timeline timeline) {
        upload(inputs);
        timeline.mark();
        for (int position = 0; position < plan.launches().size(); position++) {
            launchEagerly(position, position + 1);
            timeline.mark();
        }
        List<Tensor> outputs = download();
        for (int position = 0; position < plan.launches().size(); position++) {
            report(plan.launches().get(position), timeline.nanosAfter(position));
        }
        return outputs;
    }

    private void upload(List<Tensor> inputs) {
        List<Lane.Piece> pieces = new ArrayList<>();
        for (int i = 0; i < inputs.size(); i++) {
            pieces.add(new Lane.Piece(
                    TensorMemory.view(inputs.get(i)), plan.inputs().get(i).offset()));
        }
        pieces.add(blankStatus());
        lane.reserve(Math.max(plan.uploadEnd(), plan.downloadEnd() - plan.statusOffset()), traffic);
        lane.upload(pieces, arena, traffic);
    }

    private void launchEagerly(int start, int end) {
        for (int position = start; position < end; position++) {
            call.checkpoint();
            binding.launch(position, arena, lane.stream());
        }
    }

    private List<Tensor> download() {
        // The device is at work already while the heap zeroes these.
        List<Lane.Piece> pieces = new ArrayList<>(List.of(blankStatus()));
        for (Slot slot : plan.outputs()) {
            pieces.add(new Lane.Piece(TensorMemory.allocate(slot.type()), slot.offset()));
        }
        lane.download(arena, pieces, traffic);
        plan.check(pieces.removeFirst().host());
        return IntStream.range(0, pieces.size())
                .mapToObj(i -> TensorMemory.adopt(
                        plan.outputs().get(i).type(), pieces.get(i).host()))
                .toList();
    }

    private Lane.Piece blankStatus() {
        return new Lane.Piece(MemorySegment.ofArray(new byte[Plan.STATUS_BYTES]), plan.statusOffset());
    }

    private void report(Launch launch, long nanos) {
        launch.node().ifPresent(node -> call.kernel(node, launch.kernel().name(), nanos));
    }
}
