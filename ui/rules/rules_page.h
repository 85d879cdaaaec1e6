#pragma once

#include "ui/entities/page.h"
#include "ui/rules/draft.h"
#include "ui/rules/review.h"

namespace busbar::ui {

class Banner;
class DraftCheck;
class DraftPane;
class RuleEditor;
class RuleList;
class TestPanel;

/// A subscription's Rules tab. All edits go into one draft, which is linted and tried on the test message at every
/// keystroke, reviewed on another thread after a pause, and saved as a whole.
class RulesPage : public Page {
    Q_OBJECT

public:
    RulesPage(client::Namespace& broker, Catalog& catalog, Workbench& workbench, QWidget* parent = nullptr);

    void setTestMessage(const Message& message);

    /// Makes it the test message, and asks which of its properties a new rule should match.
    void makeRuleFrom(const Message& message);

    void reveal(const QString& item) override; ///< Selects the rule of that name.
    void save(Reply<> reply) override;

protected:
    void load() override;
    void follow(const CatalogChange& change) override;
    void showEvent(QShowEvent* event) override;

private:
    void connectRuleList();

    void openTopic();
    void takeSaved();
    void takeEdit();
    void select(std::size_t rule);
    void warnOfUnreadInput();
    void add(Rule rule);
    void addFromTestMessage();
    void addCatchAll();
    void deleteCurrent();
    void applyFix(const rules::Finding& finding, const rules::Fix& fix);

    void draftChanged();
    void enableSave();
    void showReplay(const Review& review);
    void showFindings();
    void showVerdicts();

    bool isLoaded() const;
    const Rule* current() const;

    Workbench& m_workbench;
    Address m_loaded; ///< The subscription that the draft is of.
    Draft m_draft;
    rules::TopicRules m_topic; ///< The workbench's, with the draft in place of this subscription's rules.
    std::size_t m_subscription = 0;
    std::size_t m_current = 0;
    bool m_saving = false;
    bool m_refused = false; ///< The banner says why the draft was not saved, until the next edit.
    DraftCheck* m_check;

    RuleList* m_list;
    DraftPane* m_pane;
    RuleEditor* m_editor; ///< This and the banner are the pane's.
    Banner* m_banner;
    TestPanel* m_test;
};

} // namespace busbar::ui
