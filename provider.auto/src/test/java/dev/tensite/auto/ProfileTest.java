package dev.tensite.auto;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tensite.admin.Explanation;
import dev.tensite.admin.ProfileOptions;
import dev.tensite.admin.SiteProfile;
import dev.tensite.auto.profile.Profile;
import dev.tensite.auto.profile.ProfileStore;
import dev.tensite.site.SiteException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ProfileTest extends Rig {
    private static final ProfileOptions QUICK = ProfileOptions.defaults().withTimePerSite(Duration.ofMillis(700));

    private Path profiles;

    @BeforeEach
    void withoutTrials() throws IOException {
        set("trial_budget_percent", 0);
        profiles = Files.createDirectories(folder.resolve("profiles"));
    }

    private void storeVersionOne() throws IOException {
        for (String name : List.of("cpu.profile.json", "gpu.profile.json")) {
            try (InputStream fixture = ProfileTest.class.getResourceAsStream("/profiles/v1/" + name)) {
                Files.copy(fixture, profiles.resolve(name));
            }
        }
    }

    @Test
    void profilesOfFormatOnePredictTheFirstChoiceWhichIsStillVerified() throws IOException {
        storeVersionOne();
        registry.add(gpu);
        assertThat(call()).isEqualTo("gpu DEVICE");
        assertThat(cpu.runs).hasValue(1);
        assertThat(call(product(random(3, 4, 4)), random(4, 1, 4))).isEqualTo("cpu CPU_FASTER");
        assertThat(auto.profileFolder().profileFolder()).hasValue(profiles);
    }

    @Test
    void historyOverridesTheProfile() throws IOException {
        storeVersionOne();
        gpu.nanosOfWork = work -> 1000 * work;
        set("verify_budget_percent", 0);
        registry.add(gpu);
        assertThat(call()).isEqualTo("gpu DEVICE");
        assertThat(learn(model, X)).isEqualTo("cpu CPU_FASTER");
    }

    @Test
    void anOldProfileIsStale() throws IOException {
        storeVersionOne();
        today.set(today.get().plus(Duration.ofDays(31)));
        registry.add(gpu);
        assertThat(call()).isEqualTo("cpu STALE");
        assertThat(reason()).contains("30 days", "tensite profile");
    }

    @Test
    void aProfileOfAnotherRevisionIsStale() throws IOException {
        storeVersionOne();
        gpu.revision = "2";
        registry.add(gpu);
        assertThat(call()).isEqualTo("cpu STALE");
    }

    @Test
    void aSwapMakesAProfileStaleEvenUnderTheSameRevision() {
        today.set(Instant.now().minusSeconds(60));
        registry.add(gpu);
        routing.profile(QUICK.withSite("gpu"));
        registry.add(gpu);
        assertThat(call()).isEqualTo("cpu STALE");
    }

    @Test
    void aProfileOfAnotherDriverIsIncompatible() throws IOException {
        storeVersionOne();
        gpu.driver = "2";
        registry.add(gpu);
        assertThat(call()).isEqualTo("cpu INCOMPATIBLE");
    }

    @Test
    void damagedAndNewerFilesAreReportedIgnoredAndLeftInPlace() throws IOException {
        Map<String, String> files = Map.of(
                "torn",
                "{\"format\": 1, \"si",
                "hollow",
                "{\"format\": 1}",
                "empty",
                "",
                "list",
                "[]",
                "next",
                "{\"format\": 2}");
        for (Map.Entry<String, String> file : files.entrySet()) {
            Files.writeString(profiles.resolve(file.getKey() + ".profile.json"), file.getValue());
        }
        registry.add(gpu);
        assertThat(call()).isEqualTo("cpu ABSENT");
        assertThat(auto.profileFolder().profileFolder()).isEmpty();
        routing.profile(QUICK.withSite("gpu"));
        assertThat(log)
                .hasSize(files.size())
                .anyMatch(line -> line.contains("next.profile.json") && line.contains("format 2"));
        files.forEach((name, text) ->
                assertThat(profiles.resolve(name + ".profile.json")).hasContent(text));
    }

    @Test
    void profilingMeasuresEveryKindAndTheModelForTheNextRuntime() throws IOException {
        registry.add(gpu);
        List<Double> progress = new ArrayList<>();
        List<SiteProfile> stored = routing.profile(QUICK.withTimePerSite(Duration.ofSeconds(2))
                .withCall(model, Map.of("a", X))
                .withProgress(progress::add));
        assertThat(stored).extracting(SiteProfile::site).containsExactly("cpu", "gpu");
        assertThat(stored.getLast().samples())
                .extracting(SiteProfile.Sample::kind)
                .containsOnly("launch", "upload", "download", "elementwise", "reduction", "matmul", "program");
        assertThat(Files.readString(stored.getLast().file()))
                .contains("\"format\": 1", "\"temperature_celsius\": 61.5", "\"physical\": true")
                .doesNotContain("power_watts");
        assertThat(progress).isSorted().endsWith(1.0);
        assertThat(gpu.open).hasValue(1);

        stopAuto();
        startAuto();
        Explanation explanation = routing.explain(model, Map.of("a", X)).getFirst();
        assertThat(explanation.reason()).contains("stored median");
        assertThat(explanation.candidates().getFirst().time()).hasValue(Duration.ofNanos(50_000 + 8193));
        assertThat(routing.ledger()).isEmpty();
        assertThat(call()).isEqualTo("gpu DEVICE");
    }

    @Test
    void aSiteKnowsTheExercisesWhenItWarmsUpAndIsTimedAfterwards() {
        List<String> warmings = new ArrayList<>();
        cpu.warming = () -> warmings.add(cpu.prepared + " prepared, " + cpu.runs + " run");

        routing.profile(QUICK);

        assertThat(warmings).containsExactly("17 prepared, 0 run");
        assertThat(cpu.open).hasValue(0);
    }

    @Test
    void aSiteThatFailsGetsNoProfileAndCostsNoOtherItsOwn() {
        gpu.failWith(() -> new SiteException("launch failed"));
        registry.add(gpu);
        assertThatThrownBy(() -> routing.profile(QUICK)).hasMessageContainingAll("launch failed", "cpu's is stored");
        assertThat(profiles.toFile().list()).singleElement().asString().startsWith("cpu-");
    }

    @Test
    void theStoreKeepsToItsCountSizeAndAge() throws IOException {
        storeVersionOne();
        ProfileStore roomy = new ProfileStore(profiles, ProfileStore.Retention.DEFAULT);
        Profile old = roomy.read(log::add).getFirst().profile();
        IntStream.range(0, 5).forEach(day -> roomy.write(redated(old, "a", day + 1)));
        assertThat(sitesIn(roomy)).containsExactlyInAnyOrder("a", "a", "a", "cpu", "gpu");

        roomy.write(redated(old, "b", 93));
        assertThat(sitesIn(roomy)).containsExactly("b", "a", "a", "a");
        Duration ages = Duration.ofDays(9999);
        new ProfileStore(profiles, new ProfileStore.Retention(3, 2, 1 << 20, ages)).write(redated(old, "c", 94));
        assertThat(sitesIn(roomy)).containsExactly("c", "b");
        new ProfileStore(profiles, new ProfileStore.Retention(3, 9, 10, ages)).write(redated(old, "d", 95));
        assertThat(profiles.toFile().list()).singleElement().asString().startsWith("d-");
    }

    private List<String> sitesIn(ProfileStore store) {
        return store.read(log::add).stream()
                .map(stored -> stored.profile().site())
                .toList();
    }

    private Profile redated(Profile old, String site, int days) {
        Profile.Provenance later =
                new Profile.Provenance(today.get().plus(Duration.ofDays(days)).toString(), "1", true);
        return new Profile(1, site, old.device(), old.limits(), later, old.context(), old.samples(), old.programs());
    }
}
