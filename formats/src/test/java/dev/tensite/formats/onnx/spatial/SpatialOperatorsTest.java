package dev.tensite.formats.onnx.spatial;

import dev.tensite.BadRequestException;
import dev.tensite.formats.onnx.table.CaseTable;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class SpatialOperatorsTest {
    @TestFactory
    Stream<DynamicTest> convolutions() {
        return CaseTable.againstPeer("""
                Conv 11 group=2 strides={[2,1]|[1,3]} {pads=[0,1,2,1] dilations=[1,2]|auto_pad=SAME_UPPER|auto_pad=SAME_LOWER|auto_pad=VALID} : 2x4x7x6 6x2x3x2 6
                Conv {22|7} strides=[2] : {1|0}x3x9 2x3x4
                Conv 11 pads=[1,0,1,0,1,1] : 1x2x4x3x4 3x2x2x2x3 3
                ConvTranspose 11 group=2 strides={[2,3]|[1,2]|[1,1]} dilations={[2,1]|[1,1]|[3,2]} {pads=[1,0,2,1]|} : 2x4x4x3 4x3x3x2 6
                ConvTranspose 11 strides=[3,2] output_padding=[2,1] {pads=[1,1,0,2]|output_shape=[10,7]|} : 1x2x3x4 2x3x3x3
                ConvTranspose 22 strides=[2,2] auto_pad={SAME_UPPER|SAME_LOWER|VALID} : 1x2x3x4 2x1x3x4
                ConvTranspose 11 strides=[4] : 2x3x5 3x2x{2|4|9} 2
                ConvTranspose 11 strides=[2,1,2] : 1x2x2x3x2 2x2x3x2x2
                """);
    }

    @TestFactory
    Stream<DynamicTest> pooling() {
        return CaseTable.againstPeer("""
                MaxPool 12 kernel_shape=[3,2] strides=[2,3] ceil_mode={1|0} {pads=[1,0,1,1]|dilations=[2,1]} storage_order={0|1} : 2x3x8x7 -> 2
                MaxPool 12 kernel_shape=[2,2] pads=[1,1,1,1] : {uint8:1x2x4x4~1..2|int8:1x2x4x4} -> 2
                MaxPool 12 kernel_shape=[2,3,2] strides=[2,2,1] auto_pad={SAME_UPPER|SAME_LOWER|VALID} : 1x2x5x4x3 -> 2
                AveragePool {19|22} kernel_shape=[3,2] strides=[2,2] ceil_mode={1|0} count_include_pad={1|0} {pads=[1,1,1,1]|dilations=[2,1]} : 2x2x8x7
                AveragePool 11 kernel_shape=[4] strides=[2] count_include_pad={0|1} auto_pad={SAME_UPPER|SAME_LOWER} : 1x2x7
                LpPool 18 kernel_shape=[2,3] strides=[2,2] p={3|2|1} {ceil_mode=1|pads=[1,1,0,1]|dilations=[2,1]} : 1x2x5x6
                {GlobalAveragePool|GlobalMaxPool|GlobalLpPool} 11 : {2x3x4x5|1x2x5|1x2x2x3x2}
                GlobalLpPool 11 p=3 : 2x3x4x5
                MaxUnpool 11 kernel_shape=[2,2] strides=[2,2] {pads=[1,0,0,0]|} : 1x2x2x2 int64:1x2x2x2~0..23
                MaxRoiPool 11 pooled_shape=[2,3] spatial_scale={1.0|0.5} : 2x2x7x8 3x5=0,1,1,6,5,1,2.5,0,20,3,1,12,12,14,14
                RoiAlign 16 output_height=2 output_width=3 mode={avg|max} sampling_ratio={0|2} spatial_scale=0.5 {coordinate_transformation_mode=output_half_pixel|} : 2x3x7x8 3x4=0,1,11,9,-4,-4,30,12,3,3,3.5,4 int64:=1,0,1
                RoiAlign 10 : 1x2x5x5 {1x4=0,0,3,4 int64:=0|0x4 int64:0}
                """);
    }

    @TestFactory
    Stream<DynamicTest> resizing() {
        return CaseTable.againstPeer("""
                Resize 19 coordinate_transformation_mode={half_pixel|asymmetric|pytorch_half_pixel|half_pixel_symmetric} nearest_mode={floor|ceil|round_prefer_floor|round_prefer_ceil} : 1x2x5x6 - {=1,1,2,3|=1,1,0.7,1.5}
                Resize 19 mode={linear|cubic|nearest} coordinate_transformation_mode={align_corners|half_pixel|asymmetric} : 1x2x5x6 - - int64:=1,2,{9,4|1,13}
                Resize 19 mode={cubic|linear} antialias=1 exclude_outside={0|1} : 1x2x9x8 - {=1,1,0.4,0.75|- int64:=1,2,4,11}
                Resize 13 mode=cubic cubic_coeff_a=-0.5 exclude_outside=1 : 1x1x4x5 - =1,1,1.5,2.2
                Resize 18 mode=linear axes=[3,2] keep_aspect_ratio_policy={not_larger|not_smaller|stretch} : 1x2x4x6 - - int64:=9,5
                Resize 13 mode={linear|nearest} coordinate_transformation_mode=tf_crop_and_resize extrapolation_value=7.0 : 1x1x5x6 =0,0,0.25,-0.25,1,1,1.25,0.75 - int64:=1,1,{4|1},5
                Resize 11 coordinate_transformation_mode=tf_half_pixel_for_nn nearest_mode=floor : 1x1x4x5 0 {=1,1,2,2|0 int64:=1,1,3,7}
                Resize 13 mode={linear|cubic} coordinate_transformation_mode=align_corners : 1x1x3x5 - =1,1,2.5,1.5
                Resize 13 mode=linear : 1x1x3x4x3 - =1,1,2,0.5,1.5
                Resize 13 : {uint8|int32}:1x1x3x4 - =1,1,{2|1.5},2
                Resize 10 mode={nearest|linear} : 1x2x5x4 =1,1,{0.6,0.6|2,1.5}
                Upsample 9 mode={linear|nearest} : 1x2x3x4 =1,1,2,2.5
                Upsample 7 scales=[1.0,1.0,2.0,3.0] : 1x2x3x2
                """);
    }

    @TestFactory
    Stream<DynamicTest> sampling() {
        return CaseTable.againstPeer("""
                GridSample 20 mode={linear|nearest|cubic} padding_mode={zeros|border|reflection} align_corners={0|1} : 2x3x4x5 2x3x4x2~-3..3
                GridSample 20 mode={linear|nearest} padding_mode={zeros|reflection} : 1x2x3x4x2 1x2x2x3x3~-2..2
                GridSample 16 mode={bilinear|bicubic} : 1x1x4x4 1x2x2x2
                AffineGrid 20 align_corners={0|1} : {2x2x3 int64:=2,1,3,4|1x3x4 int64:=1,2,2,3,4}
                DepthToSpace 13 blocksize=2 mode={DCR|CRD} : 2x12x2x3
                SpaceToDepth 13 blocksize={3|2} : 2x2x6x6
                Col2Im 18 strides=[2,1] pads=[1,0,1,1] dilations=[1,2] : 2x12x12 int64:=5,5 int64:=3,2
                Col2Im 18 : 1x8x8 int64:=3,3,3 int64:=2,2,2
                CenterCropPad 18 {axes=[-1,0]|axes=[1,2]} : 5x4x6 int64:={9,2|3,7}
                """);
    }

    @TestFactory
    Stream<DynamicTest> workedValues() {
        return CaseTable.worked("""
                DeformConv 19 : 1x1x3=1,2,4 1x1x2=1,10 1x2x2=0.5,-1.5,0,0.5 =100 1x2x2=1,2,1,1 == 1x1x2=121.5,121
                DeformConv 22 group=2 offset_group=2 : 1x2x1x2=1,3,10,30 2x1x1x1=1,2 1x4x1x2=0,0,0.5,0,0,-0.5,0,0 == 1x2x1x2=2,3,20,30
                GridSample 22 align_corners=1 : int32:1x1x3=0,10,40 1x2x1=-0.5,0.5 == int32:1x1x2=5,25
                Resize 19 mode=linear : uint8:=0,255 - =2 == uint8:=0,64,191,255
                Resize 19 mode=linear : 0x2 - =1,2 == 0x4
                MaxPool 22 kernel_shape=[2] : 1x1x3=1,NaN,0 -> 2 == 1x1x2=NaN,NaN int64:1x1x2=1,1
                MaxPool 22 kernel_shape=[2] pads=[1,1] : uint8:1x1x2=0,0 -> 2 == uint8:1x1x3=0,0,0 int64:1x1x3=0,0,1
                AveragePool 22 kernel_shape=[1,4] strides=[1,3] pads=[0,0,0,1] ceil_mode=1 count_include_pad=1 : 1x1x1x5=1,2,3,4,5 == 1x1x1x2=2.5,3
                CausalConvWithState 27 : 1x1x1=5 1x1x3=1,10,100 =0.5 1x1x2=1,2 -> 2 == 1x1x1=521.5 1x1x2=2,5
                ConvTranspose 22 strides=[2] : 0x2x3 2x1x2 == 0x1x6
                """);
    }

    @TestFactory
    Stream<DynamicTest> badOperands() {
        return CaseTable.refused(BadRequestException.class, """
                Conv 22 kernel_shape=[2] : 1x1x4 1x1x3 !! kernel_shape differs
                Conv 22 : 1x1x4 2x1x3 3 !! one value for each channel
                MaxPool 22 kernel_shape=[2] strides=[0] : 1x1x4 !! strides must be at least 1
                Resize 19 : 1x4 - =1,2 int64:=1,8 !! either scales or sizes
                RoiAlign 22 : 1x1x4x4 1x4 int64:={1|-1} !! out of range
                """);
    }
}
