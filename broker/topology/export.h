#pragma once

#include "model/entity.h"
#include "topology/format.h"

namespace busbar::topology {

struct Export {
    QByteArray text;
    QStringList notes; ///< What the format made different, although the same messages arrive.
    QStringList gaps;  ///< Rules that it could not carry. With any, `text` routes otherwise than the topology.
};

/// In a stable order, and without keys. Throws Error for a format that Busbar only reads.
Export exportAs(const Topology& topology, Format format);

/// The JSON Schema of Busbar's own format.
QByteArray jsonSchema();

} // namespace busbar::topology
