package dev.tensite.bench.targets;

import dev.tensite.BadRequestException;
import dev.tensite.Model;
import dev.tensite.Tensor;
import dev.tensite.TensorRuntime;
import dev.tensite.bench.MiniLm;
import dev.tensite.bench.Peer;
import dev.tensite.bench.Rounds;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * MiniLM with a random length on every call. In each round both runtimes get the same lengths, and their total times
 * are compared. No length comes twice, so either both have run each timed length once before, or neither has.
 */
record LengthRace(MiniLm minilm, Lengths lengths, Target target) implements Race {
    enum Lengths {
        SEEN,
        NEW
    }

    private static final int WARM_UP_ROUNDS = 3;
    private static final int SHORTEST = 8;
    private static final int LONGEST = 256;
    private static final long SEED = 1;

    /** A round is a number of calls, not a time, since both sides must do the same work. */
    private static final int ROUND_MILLIS_PER_CALL = 15;

    @Override
    public String name() {
        return "minilm 1x" + SHORTEST + " to 1x" + LONGEST + (lengths == Lengths.SEEN ? ", seen" : ", new");
    }

    @Override
    public void rehearse(TensorRuntime runtime) {
        try (Model model = runtime.load(minilm.model())) {
            everyLength().subList(0, 3).forEach(model::run);
        }
    }

    @Override
    public long operations() {
        return 0;
    }

    @Override
    public Rounds.Comparison run(TensorRuntime runtime, int threads, Rounds method) throws InterruptedException {
        List<Map<String, Tensor>> all = everyLength();
        int parts = WARM_UP_ROUNDS + method.count();
        if (parts > all.size()) {
            throw new BadRequestException("there are too few lengths for " + method.count() + " rounds");
        }
        int calls = Math.clamp(Math.ceilDiv(method.length().toMillis(), ROUND_MILLIS_PER_CALL), 1, all.size() / parts);
        List<List<Map<String, Tensor>>> rounds = IntStream.range(WARM_UP_ROUNDS, parts)
                .mapToObj(part -> all.subList(part * calls, (part + 1) * calls))
                .toList();
        try (Model model = runtime.load(minilm.model());
                Peer peer = new Peer(minilm.model(), threads)) {
            List<Map<String, Tensor>> warmUp =
                    all.subList(0, calls * (lengths == Lengths.SEEN ? parts : WARM_UP_ROUNDS));
            warmUp.forEach(model::run);
            meanNanos(peer, warmUp);
            Rounds.Times times = method.alternate(
                    round -> meanNanos(rounds.get(round), model::run), round -> meanNanos(peer, rounds.get(round)));

            Map<String, Tensor> last = rounds.getLast().getLast();
            try (Peer.Call theirs = peer.bind(last)) {
                Race.requireAgreement(theirs.difference(model.run(last), MiniLm.TOLERANCE));
            }
            return times.means();
        }
    }

    private static List<Map<String, Tensor>> everyLength() {
        List<Map<String, Tensor>> inputs = IntStream.rangeClosed(SHORTEST, LONGEST)
                .mapToObj(length -> MiniLm.inputs(1, length))
                .collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(inputs, new SplittableRandom(SEED));
        return inputs;
    }

    private static long meanNanos(Peer peer, List<Map<String, Tensor>> inputs) {
        List<Peer.Call> calls = inputs.stream().map(peer::bind).toList();
        try {
            return meanNanos(calls, Peer.Call::run);
        } finally {
            calls.forEach(Peer.Call::close);
        }
    }

    private static <T> long meanNanos(List<T> calls, Consumer<T> run) {
        long start = System.nanoTime();
        calls.forEach(run);
        return (System.nanoTime() - start) / calls.size();
    }
}
