package dev.tensite.formats.onnx;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.formats.onnx.graph.Domain;
import dev.tensite.formats.onnx.graph.Operator;
import dev.tensite.formats.onnx.operator.Operators;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Holds the manual's operator table to the code. Run with {@code -Dtensite.docs.write=true} to rewrite the page. */
class OperatorManualTest {
    private static final Path PAGE = Path.of("..", "docs", "operators.md");

    private static final String INTRODUCTION = """
            # Operators

            Tensite runs these ONNX operators, at every opset in the range given, each with that opset's own
            meaning. They take float16, bfloat16, float32, float64, signed and unsigned 8- to 64-bit integers and bool
            wherever the specification does. `tensite inspect MODEL` lists what a model needs beyond them, and
            [models.md](models.md) says how files are read.

            This page is generated from the operator table:

            ```sh
            mvn -pl formats -am test -Dtest=OperatorManualTest -Dtensite.docs.write=true
            ```
            """;

    @Test
    void thePageListsEveryOperator() throws IOException {
        if (Boolean.getBoolean("tensite.docs.write")) {
            Files.writeString(PAGE, page());
        }
        assertThat(Files.readAllLines(PAGE))
                .as("docs/operators.md is stale; it says how to generate it")
                .isEqualTo(page().lines().toList());
    }

    private static String page() {
        List<Operator> operators = Operators.table().all();
        StringBuilder page = new StringBuilder(INTRODUCTION);
        for (Domain domain : Domain.values()) {
            page.append("\n## ").append(domain.id()).append("\n\n| Operator | Opsets | Notes |\n|---|---|---|\n");
            operators.stream()
                    .filter(operator -> operator.domain() == domain)
                    .sorted(Comparator.comparing(Operator::name, String.CASE_INSENSITIVE_ORDER))
                    .forEach(operator -> page.append(row(operator)));
        }
        return page.toString();
    }

    private static String row(Operator operator) {
        String opsets = operator.firstOpset() == operator.lastOpset()
                ? Integer.toString(operator.firstOpset())
                : operator.firstOpset() + "-" + operator.lastOpset();
        return "| " + operator.name() + " | " + opsets + " | " + operator.remark() + " |\n";
    }
}
