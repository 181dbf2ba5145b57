#include "formats/orc/orc.h"

namespace hivemend {

HM_EXPORT(OrcModule, orc){DescribeOrc,       ReadOrcRows,       ReadOrcBounds, DecodeOrc, InspectOrc, RewriteOrc,
                          CountLostDecimals, OrcUsesDictionary, OrcKinship,    MergeOrc,  ProfileOrc, ReadOrcLeaves};

}  // namespace hivemend
