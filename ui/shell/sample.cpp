#include "ui/shell/sample.h"

#include "model/json.h"

#include <QResource>

namespace busbar::ui::sample {

QString topologyFile()
{
    return ":/sample/topology.json";
}

Address topic()
{
    return {"purchase-orders"};
}

std::vector<Message> orders()
{
    return listFromJson<Message>(parseJson(QResource(":/sample/orders.json").uncompressedData()));
}

} // namespace busbar::ui::sample
