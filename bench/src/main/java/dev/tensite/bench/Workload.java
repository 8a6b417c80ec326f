package dev.tensite.bench;

import dev.tensite.Model;
import dev.tensite.Tensor;
import dev.tensite.commands.cases.TestCase;
import dev.tensite.commands.cases.Tolerance;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A model, the sets of inputs on which to time it, and how closely two runtimes' outputs must agree. */
record Workload(String name, Path model, Tolerance tolerance, Function<Model, List<Map<String, Tensor>>> inputSets) {
    static Workload of(TestCase testCase) {
        return new Workload(
                testCase.name(),
                testCase.model(),
                testCase.tolerance(),
                model -> testCase.dataSets().stream()
                        .map(set -> set.inputs(model))
                        .toList());
    }

    /** Names a set by the shape of its first input, such as {@code 1x128}. */
    static String label(Map<String, Tensor> inputs) {
        return inputs.values().stream()
                .limit(1)
                .flatMapToInt(tensor -> IntStream.of(tensor.shape()))
                .mapToObj(Integer::toString)
                .collect(Collectors.joining("x"));
    }
}
