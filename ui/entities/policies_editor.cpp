#include "ui/entities/policies_editor.h"

#include "model/connection_string.h"
#include "ui/theme/icons.h"
#include "ui/widgets/helpers.h"

#include <QCheckBox>
#include <QLineEdit>
#include <QPushButton>
#include <QToolButton>

namespace busbar::ui {

class PoliciesEditor::Row : public QWidget {
public:
    Row(const AccessPolicy& policy, bool saved, PoliciesEditor* editor)
        : m_name(named(new QLineEdit(policy.name), "policyName", PoliciesEditor::tr("Policy name"))),
          m_newKeys(named(new QCheckBox(PoliciesEditor::tr("Replace keys")), "replaceKeys",
                          PoliciesEditor::tr("Replace keys"))),
          m_keys{randomKey(), randomKey()}
    {
        auto* layout = new QHBoxLayout(this);
        layout->setContentsMargins(0, 0, 0, 0);
        layout->setSpacing(14);
        m_name->setPlaceholderText(PoliciesEditor::tr("Policy name"));
        m_name->setFixedWidth(200);
        m_name->setEnabled(!saved); // Its keys belong to its name.
        layout->addWidget(m_name);
        connect(m_name, &QLineEdit::textChanged, editor, &PoliciesEditor::edited);

        for (const auto& [right, name] :
             {std::pair{Right::Send, "Send"}, {Right::Listen, "Listen"}, {Right::Manage, "Manage"}}) {
            auto* box = named(new QCheckBox(name), QString("right") + name, name);
            box->setChecked(policy.rights.testFlag(right));
            layout->addWidget(box);
            m_rights[right] = box;
            connect(box, &QCheckBox::toggled, this, [this, editor] {
                grantWhatManageIncludes();
                emit editor->edited();
            });
        }
        grantWhatManageIncludes();

        QToolButton* copy = textButton("copy", PoliciesEditor::tr("Connection string"),
                                       PoliciesEditor::tr("Copy a connection string with this policy's key"));
        copy->setObjectName("copyPolicy");
        for (QWidget* needsKeys : std::array<QWidget*, 2>{m_newKeys, copy}) {
            needsKeys->setEnabled(saved);
            layout->addWidget(needsKeys);
        }
        connect(m_newKeys, &QCheckBox::toggled, editor, &PoliciesEditor::edited);
        connect(copy, &QToolButton::clicked, editor,
                [editor, name = policy.name] { emit editor->copyRequested(name); });
    }

    void focusName() { m_name->setFocus(); }

    AccessPolicy policy() const
    {
        AccessPolicy policy{m_name->text().trimmed()};
        for (const auto& [right, box] : m_rights) {
            policy.rights.setFlag(right, box->isChecked());
        }
        if (m_newKeys->isChecked()) {
            std::tie(policy.primaryKey, policy.secondaryKey) = m_keys;
        }
        return policy;
    }

private:
    void grantWhatManageIncludes()
    {
        const bool manages = m_rights[Right::Manage]->isChecked();
        for (const Right included : {Right::Send, Right::Listen}) {
            m_rights[included]->setChecked(manages || m_rights[included]->isChecked());
            m_rights[included]->setEnabled(!manages);
        }
    }

    QLineEdit* m_name;
    std::map<Right, QCheckBox*> m_rights;
    QCheckBox* m_newKeys;
    std::pair<QString, QString> m_keys;
};

PoliciesEditor::PoliciesEditor(QWidget* parent) : QWidget(parent), m_layout(new QVBoxLayout(this))
{
    auto* add = new QPushButton(icon("plus"), tr("Add a policy"));
    add->setObjectName("addPolicy");
    m_layout->setContentsMargins(0, 0, 0, 0);
    m_layout->addWidget(add, 0, Qt::AlignLeft);
    connect(add, &QPushButton::clicked, this, [this] {
        addRow({{}, Right::Send}, false)->focusName();
        emit edited();
    });
}

PoliciesEditor::Row* PoliciesEditor::addRow(const AccessPolicy& policy, bool saved)
{
    auto* row = new Row(policy, saved, this);
    QToolButton* remove = iconButton("trash-2", tr("Remove this policy"));
    remove->setObjectName("removePolicy");
    row->layout()->addWidget(remove);
    m_layout->insertWidget(static_cast<int>(m_rows.size()), row, 0, Qt::AlignLeft);
    m_rows.push_back(row);
    connect(remove, &QToolButton::clicked, this, [this, row] {
        std::erase(m_rows, row);
        row->deleteLater();
        emit edited();
    });
    return row;
}

void PoliciesEditor::setPolicies(const std::vector<AccessPolicy>& policies)
{
    qDeleteAll(std::exchange(m_rows, {}));
    for (const AccessPolicy& policy : policies) {
        addRow(policy, true);
    }
    m_saved = this->policies();
}

std::vector<AccessPolicy> PoliciesEditor::policies() const
{
    std::vector<AccessPolicy> policies;
    std::ranges::transform(m_rows, std::back_inserter(policies), &Row::policy);
    return policies;
}

} // namespace busbar::ui
