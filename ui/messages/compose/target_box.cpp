#include "ui/messages/compose/target_box.h"

#include "ui/theme/icons.h"
#include "ui/widgets/helpers.h"

namespace busbar::ui {

TargetBox::TargetBox(EntityKinds kinds, QWidget* parent) : QComboBox(parent), m_kinds(kinds)
{
    named(this, "target", tr("Queue or topic"));
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
}

void TargetBox::list(const std::vector<const EntityInfo*>& entities, const Address& wanted)
{
    const Address chosen = wanted.name.isEmpty() ? target() : wanted;
    clear();
    const std::map<EntityKind, QIcon> icons{{EntityKind::Queue, kindIcon(EntityKind::Queue)},
                                            {EntityKind::Topic, kindIcon(EntityKind::Topic)},
                                            {EntityKind::Subscription, kindIcon(EntityKind::Subscription)}};
    for (const EntityInfo* entity : entities) {
        const EntityKind kind = entity->description.kind;
        if (m_kinds.testFlag(kind)) {
            addItem(icons.at(kind), entity->description.address.path());
        }
    }
    setCurrentIndex(std::max(
        {0, findText(chosen.name, Qt::MatchFixedString), findText(chosen.entity().path(), Qt::MatchFixedString)}));
}

} // namespace busbar::ui
