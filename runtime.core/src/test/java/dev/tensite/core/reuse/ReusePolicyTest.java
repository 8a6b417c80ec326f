package dev.tensite.core.reuse;

import static dev.tensite.core.reuse.Command.Phase.COMPUTE;
import static dev.tensite.core.reuse.Command.Phase.DYNAMIC_BINDING;
import static dev.tensite.core.reuse.Command.Phase.INITIALISATION;
import static dev.tensite.core.reuse.Command.Phase.RESULT_BINDING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.BadRequestException;
import dev.tensite.core.reuse.Recordings.Mode;
import dev.tensite.core.reuse.Recordings.State;
import dev.tensite.core.reuse.Recordings.Tally;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ReusePolicyTest {
    /** A back end whose recording of a key is the key. */
    private static final class Backend implements Recorder<Integer, Integer> {
        final Set<Integer> live = new HashSet<>();
        final List<Integer> attempts = new ArrayList<>();
        Predicate<Integer> captures = _ -> true;
        Predicate<Integer> uploads = _ -> true;

        @Override
        public Optional<Integer> capture(Integer key) {
            attempts.add(key);
            Optional<Integer> handle = Optional.of(key).filter(captures);
            handle.ifPresent(made -> assertThat(live.add(made)).isTrue());
            return handle;
        }

        @Override
        public boolean upload(Integer handle) {
            return uploads.test(handle);
        }

        @Override
        public void discard(Integer handle) {
            assertThat(live.remove(handle)).isTrue();
        }
    }

    private static Recordings<Integer, Integer> configured(Mode mode, int capacity) {
        Recordings<Integer, Integer> recordings = new Recordings<>();
        recordings.configure(mode, capacity);
        return recordings;
    }

    @Test
    void segmentsAreMaximalRunsOfReusableCompute() {
        List<Command.Phase> phases = List.of(
                INITIALISATION, COMPUTE, COMPUTE, DYNAMIC_BINDING, COMPUTE, COMPUTE, COMPUTE, RESULT_BINDING, COMPUTE);
        List<Command> commands = IntStream.range(0, phases.size())
                .mapToObj(i -> new Command(phases.get(i), Set.of(1, 2, 4, 6, 8).contains(i)))
                .toList();

        assertThat(Segment.of(commands))
                .containsExactly(new Segment(1, 3), new Segment(4, 5), new Segment(6, 7), new Segment(8, 9));
        assertThat(Segment.of(List.of())).isEmpty();
        assertThat(Segment.of(List.of(new Command(DYNAMIC_BINDING, true)))).isEmpty();
    }

    @Test
    void admissionProtectsHitsAndEvictsOnlyForCapturesThatSucceeded() {
        Admission<Integer> admission =
                Admission.of(List.of(2, 4, 5, 4), new TreeMap<>(Map.of(1, 10L, 2, 20L, 3, 5L)), Set.of(), 4);

        assertThat(admission.hits()).containsExactly(2);
        assertThat(admission.admitted()).containsExactly(4, 5);
        assertThat(admission.deferred()).isEmpty();
        assertThat(admission.evictionsAfter(1)).isEmpty();
        assertThat(admission.evictionsAfter(2)).containsExactly(3);
    }

    @Test
    void admissionSkipsRejectedKeysAndDefersWhatDoesNotFit() {
        Admission<Integer> admission =
                Admission.of(List.of(7, 8, 9, 10, 8), new TreeMap<>(Map.of(7, 1L)), Set.of(9), 2);

        assertThat(admission.admitted()).containsExactly(8);
        assertThat(admission.deferred()).containsExactly(10);
        assertThat(admission.evictionsAfter(1)).isEmpty();
    }

    @Test
    void aHitIsKeptThoughItIsTheOldest() {
        Admission<Integer> admission = Admission.of(List.of(3, 1), new TreeMap<>(Map.of(1, 1L, 2, 9L)), Set.of(), 2);

        assertThat(admission.evictionsAfter(1)).containsExactly(2);
    }

    @Test
    void configuringIsAllowedOnceOverAnEmptyCache() {
        Recordings<Integer, Integer> recordings = new Recordings<>();
        assertThatThrownBy(() -> recordings.configure(Mode.PREPARED, 0)).hasMessageContaining("at least 1");
        assertThatThrownBy(() -> recordings.record(List.of(1), new Backend())).hasMessageContaining("before reuse is");
        assertThatThrownBy(recordings::seal).hasMessageContaining("not configured");
        assertThat(recordings.state()).isEqualTo(State.UNCONFIGURED);

        recordings.configure(Mode.ON_DEMAND, 2);
        assertThat(recordings.state()).isEqualTo(State.ON_DEMAND);
        assertThatThrownBy(() -> recordings.configure(Mode.ON_DEMAND, 2)).hasMessageContaining("configured already");
        assertThatThrownBy(recordings::seal).hasMessageContaining("on demand");

        recordings.record(List.of(1), new Backend());
        assertThatThrownBy(() -> recordings.configure(Mode.PREPARED, 2))
                .isInstanceOf(BadRequestException.class)
                .hasMessageContaining("recordings that exist");
    }

    @Test
    void theSealIsForGood() {
        Recordings<Integer, Integer> recordings = configured(Mode.PREPARED, 2);
        assertThat(recordings.state()).isEqualTo(State.PREPARING);
        recordings.record(List.of(1), new Backend());

        recordings.seal();

        assertThat(recordings.replay(1)).contains(1);
        assertThat(recordings.replay(2)).isEmpty();
        assertThatThrownBy(recordings::seal).hasMessageContaining("sealed already");
        assertThat(recordings.forget(_ -> true)).containsExactly(1);
        assertThatThrownBy(() -> recordings.record(List.of(2), new Backend())).hasMessageContaining("after the seal");
        assertThatThrownBy(() -> recordings.configure(Mode.PREPARED, 2)).isInstanceOf(BadRequestException.class);
    }

    @Test
    void countsSurviveEvictionAndFailuresEvictNothing() {
        Recordings<Integer, Integer> recordings = configured(Mode.ON_DEMAND, 2);
        Backend backend = new Backend();
        backend.captures = key -> key != 4;
        backend.uploads = key -> key != 5;

        recordings.record(List.of(1, 2, 3), backend);
        assertThat(recordings.replay(1)).isPresent();
        recordings.record(List.of(4, 5), backend);
        assertThat(backend.live).containsExactlyInAnyOrder(1, 2);
        recordings.record(List.of(4, 5, 3), backend);

        assertThat(backend.live).containsExactlyInAnyOrder(1, 3);
        assertThat(backend.attempts).containsExactly(1, 2, 4, 5, 3);
        assertThat(recordings.tally()).isEqualTo(new Tally(State.ON_DEMAND, 2, 2, 4, 3, 2, 1, 1));
    }

    @Test
    void aBackEndThatThrowsLeavesTheCacheWithinItsCapacity() {
        Recordings<Integer, Integer> recordings = configured(Mode.ON_DEMAND, 2);
        Backend backend = new Backend();
        recordings.record(List.of(1, 2), backend);
        backend.uploads = key -> {
            if (key == 4) {
                throw new IllegalStateException("lost");
            }
            return true;
        };

        assertThatThrownBy(() -> recordings.record(List.of(3, 4), backend)).hasMessage("lost");

        assertThat(backend.live).containsExactlyInAnyOrder(2, 3);
        assertThat(recordings.tally().resident()).isEqualTo(2);
    }

    @Test
    void rejectedKeysAreBounded() {
        Recordings<Integer, Integer> recordings = configured(Mode.ON_DEMAND, 1);
        Backend backend = new Backend();
        backend.captures = _ -> false;
        for (int key = 0; key <= Recordings.MAX_REJECTED; key++) {
            recordings.record(List.of(key), backend);
        }

        assertThat(recordings.admit(List.of(1, 0)).admitted()).containsExactly(0);
    }

    @Property(tries = 200)
    void anyHistoryKeepsTheInvariants(@ForAll long seed) {
        Random random = new Random(seed);
        int capacity = 1 + random.nextInt(5);
        Recordings<Integer, Integer> recordings = configured(Mode.ON_DEMAND, capacity);
        Backend backend = new Backend();
        backend.captures = _ -> random.nextInt(20) > 0;
        backend.uploads = _ -> random.nextInt(20) > 0;
        for (int call = 0; call < 40; call++) {
            List<Integer> keys = random.ints(random.nextInt(7), 0, 12).boxed().toList();
            List<Integer> hits = recordings.admit(keys).hits();

            recordings.record(keys, backend);
            keys.forEach(key -> assertThat(recordings.replay(key).isPresent()).isEqualTo(backend.live.contains(key)));

            Tally tally = recordings.tally();
            assertThat(hits).allMatch(backend.live::contains);
            assertThat(tally.resident()).isEqualTo(backend.live.size()).isLessThanOrEqualTo(capacity);
            assertThat(tally.uploaded()).isBetween((long) tally.resident(), tally.captured());
        }
    }
}
