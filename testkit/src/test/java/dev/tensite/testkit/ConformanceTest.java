package dev.tensite.testkit;

import static dev.tensite.testkit.FaultySite.floats;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.ElementType;
import dev.tensite.Tensor;
import dev.tensite.TensorMemory;
import dev.tensite.TensorType;
import dev.tensite.UnsupportedException;
import dev.tensite.core.reference.ReferenceSite;
import dev.tensite.core.rewrite.Lowering;
import dev.tensite.core.sites.SiteCheck;
import dev.tensite.program.Operation;
import dev.tensite.program.Program;
import dev.tensite.site.Executable;
import dev.tensite.site.PrepareOptions;
import dev.tensite.site.SiteCard;
import dev.tensite.site.TensorExecutor;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ConformanceTest {
    /** Lists every composite, so that it is given rewritten programs, and then expands them for the reference site. */
    private record ExpandingSite(Set<String> listed, Set<String> seen) implements TensorExecutor {
        @Override
        public SiteCard card() {
            return SiteCard.builder("expanding", "1", new ReferenceSite().card().device())
                    .operations(listed)
                    .build();
        }

        @Override
        public Executable prepare(Program program, PrepareOptions options) {
            program.nodes().forEach(node -> seen.add(node.operation().id()));
            return new ReferenceSite().prepare(Lowering.lower(program, Operation.PRIMITIVES), options);
        }
    }

    @Test
    void aSoundSitePassesEveryCaseAndMeetsEveryOperation() {
        Set<String> all = new HashSet<>(Operation.PRIMITIVES);
        all.addAll(Lowering.COMPOSITES);
        ExpandingSite site = new ExpandingSite(all, new HashSet<>());
        Report report = Conformance.of(site).run();
        assertThat(report.failed()).as("%s", report).isEmpty();
        assertThat(Table.cases())
                .hasSize(report.passed())
                .extracting(Case::name)
                .doesNotHaveDuplicates();
        assertThat(site.seen()).containsExactlyInAnyOrderElementsOf(all);
    }

    @Test
    void catchesProductsOfShortenedFloats() {
        TensorExecutor site = FaultySite.onInputs(floats(values -> {
            for (int i = 0; i < values.length; i++) {
                // Rounds to the ten fraction bits of TF32.
                values[i] = Float.intBitsToFloat((Float.floatToRawIntBits(values[i]) + 0x1000) & ~0x1FFF);
            }
        }));
        assertFails(site, "matmul/7x2053x37 float32", "should have");
        assertFails(site, "conv/3x3 deep float32", "should have");
        assertFails(site, "attention/encoder layer", "should have");
    }

    @Test
    void catchesOneUlpInTheTailOfAVector() {
        TensorExecutor site = FaultySite.onOutputs(floats(values -> {
            if (values.length % 16 == 1) {
                values[values.length - 1] = Math.nextUp(values[values.length - 1]);
            }
        }));
        assertFails(site, "div/lengths float32", "should have");
    }

    @Test
    void catchesALostNan() {
        TensorExecutor site = FaultySite.onInputs(floats(values -> {
            for (int i = 0; i < values.length; i++) {
                values[i] = Float.isNaN(values[i]) ? Float.NEGATIVE_INFINITY : values[i];
            }
        }));
        assertFails(site, "max/specials float32", "should have NaN");
    }

    @Test
    void catchesAReplayedResult() {
        TensorExecutor site = new FaultySite(sound -> {
            Map<String, List<Tensor>> first = new HashMap<>();
            return (inputs, context) -> first.computeIfAbsent("", _ -> sound.run(inputs, context));
        });
        assertFails(site, "matmul/3x5x7 float32", "run 2");
    }

    @Test
    void catchesAReusedOutputBuffer() {
        TensorExecutor site = new FaultySite(sound -> {
            Map<TensorType, MemorySegment> buffers = new HashMap<>();
            return (inputs, context) -> {
                Tensor output = sound.run(inputs, context).getFirst();
                MemorySegment buffer = buffers.computeIfAbsent(output.type(), TensorMemory::allocate);
                return List.of(TensorMemory.adopt(output.type(), buffer.copyFrom(TensorMemory.view(output))));
            };
        });
        assertFails(site, "chain/long", "run 2");
    }

    @Test
    void catchesIndicesThatAreCutToThirtyTwoBits() {
        TensorExecutor site =
                FaultySite.onInputs(indices -> indices.cast(ElementType.INT32).cast(ElementType.INT64));
        assertFails(site, "gather/out of range 4294967296", "should be a bad request");
    }

    @Test
    void aCrashFailsAndADeclinedCaseDoesNotPass() {
        assertFails(new FaultySite(_ -> (_, _) -> List.of(List.<Tensor>of().getFirst())), "chain/long", "threw");
        TensorExecutor declining = new FaultySite(_ -> {
            throw new UnsupportedException("not here");
        });
        Report report = Conformance.of(declining).only("chain/long"::equals).run();
        assertThat(report.declined()).containsExactly(new Report.Finding("chain/long", "not here"));
        assertThat(report.conforms()).isFalse();
    }

    @Test
    void theServiceReportsWhatTheTableFinds() {
        SiteCheck service = new ConformanceCheck();
        assertThat(service.check(new ReferenceSite(), "chain/long"::equals))
                .isEqualTo(new SiteCheck.Outcome(1, List.of(), List.of()));
        TensorExecutor flattening = FaultySite.onOutputs(output -> output.reshape((int) output.size()));
        SiteCheck.Outcome wrong = service.check(flattening, "chain/long"::equals);
        assertThat(wrong.conforms()).isFalse();
        assertThat(wrong.failed()).singleElement().asString().startsWith("chain/long: ");
    }

    private static void assertFails(TensorExecutor site, String name, String detail) {
        Report report = Conformance.of(site).only(name::equals).run();
        assertThat(report.failed()).as("%s", report).singleElement().asString().contains(name, detail);
    }
}
