#pragma once

#include "ui/entities/catalog.h"

#include <QComboBox>

namespace busbar::ui {

/// Chooses where messages go.
class TargetBox : public QComboBox {
    Q_OBJECT

public:
    explicit TargetBox(EntityKinds kinds = EntityKind::Queue | EntityKind::Topic, QWidget* parent = nullptr);

    /// Chooses `wanted` or else its topic, if it is among them. An empty one keeps the choice.
    void list(const std::vector<const EntityInfo*>& entities, const Address& wanted);

    Address target() const { return Address::parse(currentText()); }

private:
    EntityKinds m_kinds;
};

} // namespace busbar::ui
