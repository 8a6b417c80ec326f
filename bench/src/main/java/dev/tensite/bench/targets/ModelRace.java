package dev.tensite.bench.targets;

import dev.tensite.Model;
import dev.tensite.Tensor;
import dev.tensite.TensorRuntime;
import dev.tensite.bench.Peer;
import dev.tensite.bench.Rounds;
import java.io.IOException;
import java.util.Map;

/** A model on fixed inputs, beside ONNX Runtime. */
record ModelRace(Job job, Target target) implements Race {
    @Override
    public String name() {
        return job.name();
    }

    @Override
    public void rehearse(TensorRuntime runtime) {
        try (Model model = runtime.load(job.model())) {
            model.run(job.inputs());
        }
    }

    @Override
    public long operations() throws IOException {
        return Operations.in(Peer.profile(job.model(), job.inputs()));
    }

    @Override
    public Rounds.Comparison run(TensorRuntime runtime, int threads, Rounds method) throws InterruptedException {
        Map<String, Tensor> inputs = job.inputs();
        try (Model model = runtime.load(job.model());
                Peer peer = new Peer(job.model(), threads);
                Peer.Call theirs = peer.bind(inputs)) {
            model.run(inputs);
            Rounds.awaitQuiet();
            Rounds.Comparison times = method.compare(() -> model.run(inputs), theirs);
            Race.requireAgreement(theirs.difference(model.run(inputs), job.tolerance()));
            return times;
        }
    }
}
