package dev.tensite.server.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.TextFormat;
import dev.tensite.LoadOptions;
import dev.tensite.Model;
import dev.tensite.RunOptions;
import dev.tensite.Tensor;
import dev.tensite.core.model.LocalRuntime;
import dev.tensite.core.reference.ReferenceSite;
import dev.tensite.core.settings.Settings;
import dev.tensite.core.sites.SiteRegistry;
import dev.tensite.formats.onnx.OnnxFormat;
import dev.tensite.formats.onnx.wire.ModelProto;
import dev.tensite.server.limits.Refusal;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each model adds a number to its input, which shows who answered. The clock is the test's. */
class RepositoryTest implements Repository.Observer {
    @TempDir
    Path root;

    private final SiteRegistry registry = new SiteRegistry();
    private final OnnxFormat format = new OnnxFormat();
    private final LocalRuntime runtime = new LocalRuntime(registry, new Settings(), format);
    private final List<String> events = new ArrayList<>();
    private long now;
    private Path folder;
    private Path storage;
    private Repository repository;

    @BeforeEach
    void start() throws IOException {
        ReferenceSite site = new ReferenceSite();
        registry.add(site);
        folder = Files.createDirectory(root.resolve("models"));
        storage = Files.createDirectory(root.resolve("storage"));
        LoadOptions options = LoadOptions.builder().site(site.card().name()).build();
        repository = new Repository(folder, new Loader(runtime, format, options, storage), this, () -> now);
    }

    @AfterEach
    void everyCopyGoesWithItsModel() {
        repository.close();
        assertThat(storage).isEmptyDirectory();
    }

    @Override
    public void publishing(Catalog catalog) {}

    @Override
    public void happened(String event, boolean bad) {
        events.add(event);
    }

    private static byte[] model(String addend) throws IOException {
        return TextFormat.parse("""
                        ir_version: 8 opset_import { version: 17 }
                        graph { node { op_type: 'Add' input: 'x' input: 'w' output: 'y' } input { name: 'x' } output { name: 'y' }
                                initializer { name: 'w' data_type: 1 ADDEND } }""".replace("ADDEND", addend), ModelProto.class).toByteArray();
    }

    private static byte[] adding(int number) throws IOException {
        return model("float_data: " + number);
    }

    private static byte[] addingFrom(String location) throws IOException {
        return model("data_location: 1 external_data { key: 'location' value: '" + location + "' }");
    }

    private static byte[] weight(float number) {
        return ByteBuffer.allocate(4)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putFloat(number)
                .array();
    }

    /** Writes in place, at a time of its own, since a file system's clock may not tick between two writes. */
    private void write(String name, byte[] content) throws IOException {
        Path file = folder.resolve(name);
        Files.createDirectories(file.getParent());
        Files.write(file, content);
        Files.setLastModifiedTime(file, FileTime.fromMillis(++now));
    }

    private void lookAfter(Duration time) {
        now += time.toNanos();
        repository.look();
    }

    private void settle() {
        repository.look();
        lookAfter(Repository.SETTLING);
    }

    private static float answer(ServedModel.Lease lease) {
        return lease.run(Map.of("x", Tensor.scalar(0f)), RunOptions.defaults())
                .get(0)
                .toFloatArray()[0];
    }

    private float answer(String name, String version) {
        try (ServedModel.Lease lease = repository.lease(name, version)) {
            return answer(lease);
        }
    }

    @Test
    void servesAllThreeLayoutsAndTheHighestNumberByDefault() throws IOException {
        write("flat.onnx", adding(1));
        write("one/model.onnx", adding(2));
        write("one.onnx", adding(3));
        write("many/9/model.onnx", adding(9));
        write("many/10/model.onnx", adding(10));
        write("many/canary/model.onnx", adding(11));
        write(".hidden.onnx", adding(0));
        write("notes.txt", new byte[1]);
        repository.look();
        assertThat(repository.catalog().serving()).containsExactly("flat", "many", "one");
        assertThat(repository.catalog().versions("many")).containsExactly("canary", "9", "10");
        assertThat(List.of(answer("flat", "1"), answer("one", null), answer("many", null), answer("many", "9")))
                .containsExactly(1f, 2f, 10f, 9f);
        settle();
        assertThat(events)
                .filteredOn(event -> event.contains("one.onnx is left out"))
                .hasSize(1);
        assertThatThrownBy(() -> answer("many", "8"))
                .isInstanceOf(Refusal.class)
                .hasMessageContaining("[canary, 9, 10]");
    }

    @Test
    void aFileThatIsStillGrowingIsNotTried() throws IOException {
        write("m.onnx", adding(1));
        repository.look();
        byte[] next = adding(2);
        for (int length = 0; length <= next.length; length++) {
            write("m.onnx", Arrays.copyOf(next, length));
            lookAfter(Repository.SETTLING);
            assertThat(answer("m", null)).isEqualTo(1);
        }
        lookAfter(Repository.SETTLING);
        assertThat(answer("m", null)).isEqualTo(2);
        assertThat(events).containsExactly("model \"m\" version 1 is loaded", "model \"m\" version 1 is replaced");
    }

    @Test
    void aCopyThatStallsAtAnyLengthLeavesTheOldModelServing() throws IOException {
        write("m.onnx", adding(1));
        repository.look();
        byte[] next = adding(2);
        for (int length = 0; length < next.length; length++) {
            write("m.onnx", Arrays.copyOf(next, length));
            settle();
            assertThat(answer("m", null)).as("after %d bytes", length).isEqualTo(1);
            assertThat(repository.catalog().entries().getFirst().problem()).isNotBlank();
        }
        write("m.onnx", next);
        settle();
        assertThat(answer("m", null)).isEqualTo(2);
        assertThat(repository.catalog().entries().getFirst().problem()).isNull();
    }

    @Test
    void aBrokenVersionIsReportedOnceAndTheOneBeforeServes() throws IOException {
        write("m/1/model.onnx", adding(1));
        write("m/2/model.onnx", new byte[] {1, 2, 3});
        settle();
        lookAfter(Repository.RETRY);
        assertThat(answer("m", null)).isEqualTo(1);
        assertThatThrownBy(() -> answer("m", "2")).hasMessageContaining("version 2 did not load");
        assertThat(events).hasSize(2);
    }

    @Test
    void aSuccessorThatLoadsButFailsWhatItsPredecessorAnswersIsBroken() throws IOException {
        ModelProto.Builder failing = ModelProto.parseFrom(adding(2)).toBuilder();
        failing.getGraphBuilder().getNodeBuilder(0).setOpType("MatMul");
        write("m/1/model.onnx", adding(1));
        write("m/2/model.onnx", failing.build().toByteArray());
        write("unproven.onnx", failing.build().toByteArray());
        repository.look();
        assertThat(answer("m", null)).isEqualTo(1);
        assertThatThrownBy(() -> answer("m", "2")).hasMessageContaining("fails on inputs that version 1 answers");
        assertThat(repository.catalog().serving()).contains("unproven");
    }

    @Test
    void aRequestEndsOnTheModelThatItBeganOn() throws IOException {
        write("m.onnx", adding(1));
        repository.look();
        Model old = repository.catalog().find("m", null).model();
        try (ServedModel.Lease lease = repository.lease("m", null)) {
            write("m.onnx", adding(2));
            settle();
            assertThat(List.of(answer(lease), answer("m", null))).containsExactly(1f, 2f);
        }
        assertThatThrownBy(() -> old.run(Tensor.scalar(0f))).hasMessageContaining("closed");
    }

    @Test
    void externalWeightsMayComeLateAndBeOverwrittenInPlace() throws IOException {
        write("m/model.onnx", addingFrom("data/weights.bin"));
        repository.look();
        assertThatThrownBy(() -> answer("m", null)).hasMessageContaining("\"data/weights.bin\" is missing");
        write("m/data/weights.bin", weight(5));
        settle();
        write("m/data/weights.bin", new byte[0]);
        settle();
        assertThat(answer("m", null)).isEqualTo(5);
        write("m/data/weights.bin", weight(6));
        settle();
        assertThat(answer("m", null)).isEqualTo(6);
        assertThat(storage.toFile().list()).hasSize(1);
    }

    @Test
    void weightsOutsideTheModelsFolderAreRefused() throws IOException {
        write("other.bin", weight(5));
        write("m/model.onnx", addingFrom("../other.bin"));
        repository.look();
        assertThatThrownBy(() -> answer("m", null)).hasMessageContaining("leaves the model's folder");
    }

    @Test
    void aModelOutlivesItsFileForAMomentAndItsFolderForGood() throws IOException {
        write("m.onnx", adding(1));
        repository.look();
        Path away = Files.move(folder, root.resolve("away"));
        lookAfter(Duration.ofHours(1));
        Files.move(away, folder);
        repository.look();
        Files.delete(folder.resolve("m.onnx"));
        settle();
        assertThat(answer("m", null)).isEqualTo(1);
        lookAfter(Repository.GRACE);
        assertThat(repository.catalog().models()).isEmpty();
    }

    @Test
    void aVersionThatIsGoneServesUntilItsSuccessorHasSettled() throws IOException {
        write("m/1/model.onnx", adding(1));
        repository.look();
        Files.delete(folder.resolve("m/1/model.onnx"));
        write("m/2/model.onnx", adding(2));
        lookAfter(Repository.GRACE);
        assertThat(answer("m", null)).isEqualTo(1);
        lookAfter(Repository.SETTLING);
        assertThat(repository.catalog().versions("m")).containsExactly("2");
    }

    @Test
    void aVersionThatIsGoneServesWhileItsOnlySuccessorIsBroken() throws IOException {
        write("m/1/model.onnx", adding(1));
        repository.look();
        Files.delete(folder.resolve("m/1/model.onnx"));
        write("m/2/model.onnx", Arrays.copyOf(adding(2), 20));
        settle();
        lookAfter(Duration.ofHours(1));
        assertThat(answer("m", null)).isEqualTo(1);
        write("m/2/model.onnx", adding(2));
        settle();
        assertThat(repository.catalog().versions("m")).containsExactly("2");
    }

    @Test
    void servesTritonsFolderForAModelOfSeveralFiles() throws IOException {
        write("m/config.pbtxt", new byte[1]);
        write("m/3/model.onnx/model.onnx", addingFrom("weights"));
        write("m/3/model.onnx/weights", weight(5));
        write("n/model.onnx/model.onnx", adding(6));
        repository.look();
        assertThat(List.of(answer("m", "3"), answer("n", "1"))).containsExactly(5f, 6f);
        assertThat(events).hasSize(2);
    }

    @Test
    void whatWasMeantAsAModelIsNotLeftOutInSilence() throws IOException {
        write("a/resnet.onnx", adding(1));
        write("b/1/bert.onnx", adding(1));
        Files.createSymbolicLink(folder.resolve("c.onnx"), Path.of("../blobs/missing"));
        write("d/model.onnx", adding(1));
        write("d/model_quantized.onnx", adding(1));
        settle();
        assertThat(events)
                .satisfiesExactly(
                        event -> assertThat(event).contains("resnet.onnx is left out", "name the file model.onnx"),
                        event -> assertThat(event).contains("bert.onnx is left out"),
                        event -> assertThat(event).contains("c.onnx is left out, since it links to no file"),
                        event -> assertThat(event).endsWith("is loaded"));
    }

    @Test
    void followsAKubernetesVolumeWithExternalWeights() throws IOException {
        Files.createSymbolicLink(folder.resolve("m.onnx"), Path.of("..data/m.onnx"));
        Files.createSymbolicLink(folder.resolve("weights"), Path.of("..data/weights"));
        for (int number = 1; number <= 2; number++) {
            write(".." + number + "/m.onnx", addingFrom("weights"));
            write(".." + number + "/weights", weight(number));
            Files.move(
                    Files.createSymbolicLink(folder.resolve("..data_tmp"), Path.of(".." + number)),
                    folder.resolve("..data"),
                    StandardCopyOption.ATOMIC_MOVE);
            settle();
            assertThat(answer("m", null)).isEqualTo(number);
        }
    }

    @Test
    void followsALinkThatIsTurnedToOtherFiles() throws IOException {
        write(".a/model.onnx", adding(1));
        write(".b/model.onnx", adding(2));
        Files.createSymbolicLink(folder.resolve("m"), Path.of(".a"));
        repository.look();
        Files.move(
                Files.createSymbolicLink(folder.resolve(".next"), Path.of(".b")),
                folder.resolve("m"),
                StandardCopyOption.ATOMIC_MOVE);
        settle();
        assertThat(answer("m", null)).isEqualTo(2);
    }
}
