package dev.tensite.shell.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

class SessionTextTest {
    @Test
    void aScriptSplitsOnlyWhereGogoWould() {
        assertThat(Statements.in("sites; load 'a;b.onnx'\n metrics | grep cpu;; f = { a; b }; a && b;"))
                .containsExactly("sites", "load 'a;b.onnx'", "metrics | grep cpu", "f = { a; b }", "a && b");
    }

    @Test
    void aCharacterThatArrivesInPiecesStaysWhole() {
        StringWriter text = new StringWriter();
        TextSink sink = new TextSink(new PrintWriter(text));
        for (byte piece : "modèle 模型".getBytes(StandardCharsets.UTF_8)) {
            sink.write(piece);
        }
        sink.close();
        sink.write('!');
        assertThat(text).hasToString("modèle 模型");
    }
}
