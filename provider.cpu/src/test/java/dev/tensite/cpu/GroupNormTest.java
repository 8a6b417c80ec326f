package dev.tensite.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tensite.core.composite.LayerNorm;
import dev.tensite.core.trace.Term;
import dev.tensite.cpu.kernel.Kernels;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Instance and group normalisation of a convolution's results. */
class GroupNormTest {
    private final CpuSite site = new CpuSite(Kernels.plain());

    @AfterEach
    void close() {
        site.close();
    }

    private static Term convolved(Term x, Example.Source source, int filters) {
        return Example.conv(x, source.weight(filters, x.extent(1), 1, 1), 1, 0, 1);
    }

    private static Term rows(Term image, int groups) {
        return LayerNorm.of(image.reshape(image.extent(0), groups, -1), 1e-3, true);
    }

    @ParameterizedTest
    @CsvSource({
        // batch, channels, groups, height, width, the mean
        "1, 16, 16, 41, 53, 0",
        "2, 18, 3, 9, 7, 0",
        "3, 300, 1, 11, 13, 0",
        "2, 24, 8, 1, 1, 0",
        "1, 32, 4, 20, 30, 300",
    })
    void takesItsStatisticsWhereTheImageLies(int batch, int channels, int groups, int height, int width, int mean) {
        Example example = Example.of(1, new int[] {batch, 4, height, width}, (x, source) -> {
            Term image = convolved(x, source, channels).add(mean);
            Term byGroup = rows(image, groups).mul(source.weight(groups, 1)).add(source.weight(groups, 1));
            Term byChannel = rows(image, groups).reshape(image.shape()).mul(source.weight(channels, 1, 1));
            return List.of(byGroup.reshape(image.shape()), byChannel.max(0));
        });
        assertThat(example.assertAgrees(site, 1e-5 + mean * 1e-7).kernels)
                .contains("deviation")
                .doesNotContain("layer norm");
    }

    @Test
    void aPartOfAWiderImageIsNormalisedByItself() {
        Example example = Example.of(2, new int[] {2, 4, 9, 30}, (x, source) -> {
            Term image = convolved(x, source, 12);
            Term joined = x.trace().concat(1, List.of(convolved(x, source, 5), image));
            return List.of(rows(image, 4).reshape(image.shape()), joined);
        });
        assertThat(example.assertAgrees(site, 1e-5).kernels).contains("deviation");
    }

    @Test
    void otherNormsOfAnImageStayLayerNorms() {
        Example example = Example.of(3, new int[] {1, 4, 6, 6}, (x, source) -> {
            Term image = convolved(x, source, 12);
            Term acrossChannels = rows(image, 8);
            Term byPosition = rows(image, 12).mul(source.weight(36));
            return List.of(acrossChannels.reshape(image.shape()), byPosition.reshape(image.shape()), rows(image, 3));
        });
        assertThat(example.assertAgrees(site, 1e-5).kernels).doesNotContain("deviation");
    }
}
