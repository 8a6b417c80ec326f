package dev.tensite.formats.onnx.spatial;

import dev.tensite.formats.onnx.graph.OperatorTable;

/** The table's lines for convolution, pooling, resizing and sampling. */
public final class SpatialOperators {
    private SpatialOperators() {}

    public static void addTo(OperatorTable table) {
        table.add("Conv", 1, Convolutions::conv).widened();
        table.add("ConvTranspose", 1, TransposedConvolution::apply).widened();
        table.addSeveral("CausalConvWithState", 27, Convolutions::causalWithState)
                .widened();
        table.add("DeformConv", 19, Sampling::deformConv).widened();

        table.addSeveral("MaxPool", 1, Pooling::max);
        table.add("AveragePool", 1, Pooling::average).widened();
        table.add("LpPool", 2, Pooling::lp).widened();
        table.add("GlobalMaxPool", 1, Pooling::globalMax);
        table.add("GlobalAveragePool", 1, Pooling::globalAverage);
        table.add("GlobalLpPool", 2, Pooling::globalLp).widened();
        table.add("MaxUnpool", 9, Pooling::unpool)
                .note("As in ONNX's test cases, a larger output_shape pads the result and does not change what the"
                        + " indices mean.");
        table.add("MaxRoiPool", 1, Regions::maxPool);
        table.add("RoiAlign", 10, Regions::align).note("At most 65,536 samples along each side of a region.");

        table.add("Resize", 10, Resize::resize)
                .widened()
                .note("As in ONNX's test cases, align_corners with a scale below 1 uses the unrounded output length.");
        table.add("Upsample", 7, Resize::upsample).widened().until(9);
        table.add("GridSample", 16, Sampling::gridSample);
        table.add("AffineGrid", 20, Sampling::affineGrid).widened();

        table.add("DepthToSpace", 1, Blocks::depthToSpace);
        table.add("SpaceToDepth", 1, Blocks::spaceToDepth);
        table.add("Col2Im", 18, Blocks::columnsToImage).widened();
        table.add("CenterCropPad", 18, Blocks::centreCropPad);
    }
}
