#include "http/forwards.h"

namespace busbar::http {

void requireForwardRights(const access::Access& access, const Request& request, const EntitySettings& before,
                          const EntitySettings& after)
{
    for (const auto& [forward, header] :
         {std::pair{&EntitySettings::forwardTo, "ServiceBusSupplementaryAuthorization"},
          std::pair{&EntitySettings::forwardDeadLetteredMessagesTo, "ServiceBusDlqSupplementaryAuthorization"}}) {
        const Address target = Address::parse(after.*forward);
        if ((after.*forward).isEmpty() || target == Address::parse(before.*forward) ||
            request.grant.allows(target.path(), Right::Manage)) {
            continue;
        }
        const QString token = QString::fromUtf8(request.header(header).value_or("")).remove("Bearer ");
        const access::Grant grant =
            token.isEmpty() ? request.grant : access.checkToken(token, target.path(), request.peerIsLoopback);
        grant.require(target.path(), Right::Manage);
    }
}

} // namespace busbar::http
