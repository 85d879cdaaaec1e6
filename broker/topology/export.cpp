#include "topology/export.h"

#include "topology/adaptation.h"
#include "topology/files.h"
#include "topology/writers/writers.h"

namespace busbar::topology {

Export exportAs(const Topology& topology, Format format)
{
    Losses losses;
    const auto adapted = [&] { return adapt(topology, {}, losses); };
    QByteArray text;
    switch (format) {
    case Format::Busbar:
        text = toBusbarJson(topology);
        break;
    case Format::Emulator:
        text = writeEmulatorConfig(adapted(), losses);
        break;
    case Format::Arm:
        text = writeArmTemplate(adapted(), losses);
        break;
    case Format::Bicep:
        text = writeBicep(adapted(), losses);
        break;
    case Format::Terraform:
        text = writeTerraform(adapted(), losses);
        break;
    case Format::Explorer:
        throw Error(ErrorKind::NotImplemented, "Busbar reads this format but does not write it.");
    }
    return {text, losses.notes(), losses.gaps()};
}

QByteArray jsonSchema()
{
    return printJson(busbarSchema(), 2) + '\n';
}

} // namespace busbar::topology
