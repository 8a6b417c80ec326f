package dev.tensite.formats.onnx.indexing;

import dev.tensite.BadRequestException;
import dev.tensite.formats.onnx.table.CaseTable;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

class IndexingOperatorsTest {
    @TestFactory
    Stream<DynamicTest> addressing() {
        return CaseTable.againstPeer("""
                GatherElements 13 axis={1|-1|0} : {3x4x3|bool:3x4x3} {int64|int32}:2x3x2~-3..2
                GatherND 13 : 3x4x2 int64:{2x2x1|2|3x3|0x2}~-2..1
                GatherND 13 batch_dims={1|2} : 2x3x4x2 int64:2x3x{2|1|2x1}~-2..1
                ScatterElements 18 axis={1|0} reduction={add|mul|max|min|none} : 3x4 int64:2x3~-3..2 2x3
                Scatter 9 axis=1 : 2x3 int32:1x2=2,0 1x2
                ScatterND 18 reduction={add|mul|max|min} : 3x2x4 {int64:5x1~-3..2 5x2x4|int64:2x2x3~0..1 2x2}
                ScatterND 11 : int32:3x2 int64:2x1=2,0 int32:2x2
                ReverseSequence 10 {batch_axis=0 time_axis=1|} : 3x3x2 int64:=3,1,2
                """);
    }

    @TestFactory
    Stream<DynamicTest> patternsAndOrder() {
        return CaseTable.againstPeer("""
                OneHot 11 axis={-1|0|1} : int64:2x3~-6..6 int64:s=4 2
                Trilu 14 upper={1|0} : {2x3x4|int64:0x2} {int64:s=1|int64:s=-9|}
                EyeLike 11 k={1|-2} {|dtype=7} : 3x4
                TopK 11 axis={1|0} largest={1|0} : {3x5x2|int64:3x5x2~0..2} int64:={2|3} -> 2
                TopK 9 k=2 : 3x5 -> 2
                CumSum 14 exclusive={1|0} reverse={1|0} : {3x4|int64:3x4} int32:s={0|-1}
                """);
    }

    @TestFactory
    Stream<DynamicTest> valueDependentShapes() {
        return CaseTable.againstPeer("""
                NonZero 13 : {bool:3x2x4|=0,-0.0,NaN,2|int32:2x2~0..0|0x3}
                Compress 11 {axis=-1|axis=0|} : 4x4 bool:{3|4|4~0..0}
                Unique 11 sorted={1|0} {axis=0|axis=-1|} : {int64:7x2~-1..0|2x5=1,-2,1,0.5,-2,3,4,3,3,4} -> 4
                NonMaxSuppression 11 center_point_box={1|0} : 2x30x4~0..1 2x3x30 int64:={4|99|0} =0.25 {=0.5|}
                TfIdfVectorizer 9 mode={TF|IDF|TFIDF} min_gram_length={1|2} max_gram_length=3 max_skip_count={2|0} pool_int64s=[0,2,0,1,2,2,1,0,1] ngram_counts=[0,2,6] ngram_indexes=[0,1,2,3,4] weights=[0.5,2.0,3.0,4.0,5.0] : int32:{2x12|9}~0..2
                """);
    }

    @TestFactory
    Stream<DynamicTest> workedValues() {
        return CaseTable.worked("""
                CumProd 26 exclusive=1 reverse=1 : =2,3,4 int64:s=0 == =12,4,1
                TensorScatter 24 mode=circular axis=1 : 2x3=0,0,0,0,0,0 2x2=1,2,3,4 int64:=5,0 == 2x3=2,0,1,3,4,0
                OneHot 9 : int64:=-1,1 s=2 int8:=5,7 == int8:2x2=5,5,5,7
                Unique 11 : =NaN,0,-0.0,NaN,-1 -> 4 == =-1,0,NaN int64:=4,1,0 int64:=2,1,1,2,0 int64:=1,2,2
                Unique 11 : uint64:=1e19,2 == uint64:=2,1e19
                NonZero 13 : s=3 == int64:0x1
                ScatterND 18 reduction=add : bool:=0,0 int64:2x1=1,1 bool:=1,0 == bool:=0,1
                TopK 24 : 2x3 int64:=0 -> 2 == 2x0 int64:2x0
                """);
    }

    @TestFactory
    Stream<DynamicTest> anIndexOutOfRangeIsAnError() {
        return CaseTable.refused(BadRequestException.class, """
                GatherElements 13 axis=1 : 2x2 int64:1x1={2|-3} !! out of range
                GatherND 13 : 2x2 int64:=0,2 !! out of range
                ScatterElements 18 axis=1 : 2x2 int64:1x1=2 1x1 !! out of range
                TensorScatter 24 axis=1 : 2x3 2x2 int64:={2|-1},0 !! out of range
                ReverseSequence 10 : 2x1 int64:={3|-1} !! out of range
                Compress 11 : 2 bool:=0,0,1 !! out of range
                """);
    }
}
