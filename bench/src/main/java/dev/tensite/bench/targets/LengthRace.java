package dev.tensite.bench.targets;

import dev.tensite.Model;
import dev.tensite.Tensor;
import dev.tensite.TensorRuntime;
import dev.tensite.bench.MiniLm;
import dev.tensite.bench.Peer;
import dev.tensite.bench.Rounds;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * MiniLM with a random length on every call. In each round both runtimes get the same lengths, and their total times
 * are compared. The models are newly loaded, so most lengths are new to both, and each pays what that costs it.
 */
record LengthRace(MiniLm minilm, Target target) implements Race {
    private static final int SHORTEST = 8;
    private static final int LONGEST = 256;
    private static final long SEED = 1;

    /** A round is a number of calls, not a time, since both sides must do the same work. */
    private static final int ROUND_MILLIS_PER_CALL = 15;

    @Override
    public String name() {
        return "minilm 1x" + SHORTEST + " to 1x" + LONGEST;
    }

    @Override
    public void rehearse(TensorRuntime runtime) {
        try (Model model = runtime.load(minilm.model())) {
            draw(new SplittableRandom(SEED), 3).forEach(model::run);
        }
    }

    @Override
    public long operations() {
        return 0;
    }

    @Override
    public Rounds.Comparison run(TensorRuntime runtime, int threads, Rounds method) throws InterruptedException {
        int calls = Math.toIntExact(Math.ceilDiv(method.length().toMillis(), ROUND_MILLIS_PER_CALL));
        SplittableRandom random = new SplittableRandom(SEED);
        try (Model model = runtime.load(minilm.model());
                Peer peer = new Peer(minilm.model(), threads)) {
            List<Map<String, Tensor>> warmUp = draw(random, 3 * calls);
            warmUp.forEach(model::run);
            meanNanos(peer, warmUp);

            List<List<Map<String, Tensor>>> rounds = Stream.generate(() -> draw(random, calls))
                    .limit(method.count())
                    .toList();
            Rounds.Times times = method.alternate(
                    round -> meanNanos(rounds.get(round), model::run), round -> meanNanos(peer, rounds.get(round)));

            Map<String, Tensor> last = rounds.getLast().getLast();
            try (Peer.Call theirs = peer.bind(last)) {
                Race.requireAgreement(theirs.difference(model.run(last), MiniLm.TOLERANCE));
            }
            return times.means();
        }
    }

    private static List<Map<String, Tensor>> draw(SplittableRandom random, int calls) {
        return random.ints(calls, SHORTEST, LONGEST + 1)
                .mapToObj(length -> MiniLm.inputs(1, length))
                .toList();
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
