//! What a reply claims or asks, where the guard has a fact to hold against it.

use crate::language::cue::cues;

cues! {
    /// Says that tests, a build or checks pass. Tests also pass arguments, so what follows the verb counts.
    PASSES {
        en: r"(\b(tests?|specs|cases|suites?|builds?|checks?|lint\w*|clippy|ci|type.?check\w*|tsc|pytest)\b( [^ ,]+){0,4}?|(\b(everything|all|\d+)|`)( (is|are|now|still|of them))*),? (pass(es|ed|ing)?|succeed(s|ed)?|successful|green)
            ($|,| (now|again|too|and|with|without|on|locally|cleanly|successfully|in \d|after|for|as|across|under|except|\d+/)\b)
            |\b(build|lint\w*|clippy|type.?check\w*|tsc)( is| are|,)? (now )?clean\b|\b(builds|compiles|built|compiled) (clean(ly)?|fine|successfully|without|with no)\b|\bpass(es|ed) (all|the) ([^ ,]+ ){0,2}(tests|checks|suite)\b|\bno (failing tests|test failures)\b",
        zh: r"(测试|单测|用例|构建|编译|打包|检查|校验|回归|tests?|lint|build|ci)[^,]{0,12}?(, )?(全部|均)?((通过|跑通|成功|全过)($|[了啦,且并])|[都全也]过了|全绿|绿了)|(通过了?|跑通了)(全部|所有)[^,]{0,8}(测试|用例|检查)|(^|, |` ?)全绿|` ?(全部|已)?通过($|[了,])|(测试|单测|用例|构建|编译)过了",
        yes: ["all 12 tests now pass", "tests, 12 passed", "the build is clean", "测试全部通过"],
        no: ["the tests pass the flag", "测试通过接口登录"],
    }
    /// In the clause of such words: they are denied, hoped for, asked about, or of another time.
    NOT_SO {
        en: r"\b(not|never|no longer|none|neither|no tests?|only|some|most|should|would|will|may|might|must|could|to (make|get|see|keep)|if|whether|once|until|unless|when|expect\w*|hop\w+|ensure|make sure|let me|let's|used to|previously|before)\b|n't\b|'ll\b
            |^(please |now )?(verify|confirm|check that)\b|\b(to|and) (verify|confirm|check)\b",
        zh: r"不|没|未|无法|应该|应当|预计|可能|[会将]|才|就能|能否|是否|如果|若|一旦|等|确保|保证|直到|需要|让|之前|原来|部分|只有|仅|接下来|看看",
        yes: ["the tests should pass", "测试还没通过"],
        no: ["the failing test now passes", "测试通过"],
    }
    /// Opens a condition that governs the whole sentence.
    SUPPOSES {
        en: r"^(if|once|when|unless|assuming|after you)\b",
        zh: r"^(如果|若|要是|一旦|假如|只要|等)",
        yes: ["once it is set, the tests pass", "只要配好, 测试通过"],
        no: ["after the fix, the tests pass"],
    }
    /// Admits that some do not pass.
    SOME_FAIL {
        en: r"\b([1-9]\d*|one|two|three|four|five|some|others?|rest|but) ([^ ,]+ ){0,3}(fail(s|ed|ing|ures?)?|red)\b|\bexcept\b",
        zh: r"([1-9一两三四五]\d* ?[个条项]|但|其余)[^,]{0,8}(失败|[没未不]通?过|挂)|失败,? ?[1-9]",
        yes: [" and 3 still fail", "3 个失败"],
        no: [", 0 failed", "0 个失败"],
    }
    /// Waits for something other than the user, or puts the next move at its end.
    AWAITS_WORK {
        en: r"(^|, |\b(i'm|i am|i'll|i will|let me|let's|now|still|just|and) )a?wait(ing)?\b|\bi'll ((be|get) notified|check (back|on)|report back|keep (an eye|you posted|monitoring|watching))|\bi'm (monitoring|watching|keeping an eye)
            |\b(wake-?up|wakes? me|back to me|(letting|leaving) it (to )?run)\b|\bi'll [^,]*\b(when|once|the (moment|second)|afterwards|(its|their) (findings|results?|report|output))\b
            |\b(when|once|as soon as|after|until) [^,]*\b(finish(es|ed)?|complet(es?|ed)|ends|exits|returns?|reports?|lands|comes? back|done|ready|(is|are) in)\b",
        zh: r"(^|, |我|在|先|继续)等(待|着|[^你您]{1,16}(完|结束|结果|返回|回来|汇报|报告))|([跑做建载装]完|完成|结束|返回|出来|有结果)(之?后|了)?(, )?(我|再|就|会)|届时|到时|那时|(通知|叫醒)我|唤醒|醒来|回来[取看查]",
        yes: ["i am waiting for its report", "i'll go on once it finishes", "等它跑完", "结束后我再看"],
        no: ["the worker waits for a lock", "等你确认"],
    }
    /// Makes a wait the writer's own, unlike "Reload the page once it is done".
    OWN_WAIT {
        en: r"\b(i|me|let's|we'll|will (report|continue|check|update)|a?waiting|wake-?up|letting|leaving)\b",
        zh: r"我|等|唤醒|再继续|汇报|通知[你您]|告诉[你您]",
        yes: ["i'll go on", "再继续"],
        no: ["reload the page once it is done", "完成后再刷新页面"],
    }
    /// Puts a step of the writer's beside a wait, and not after it.
    MEANWHILE {
        en: r"\b(while|meanwhile|meantime)\b",
        zh: r"同时|期间|趁|的时候",
        yes: ["while waiting, let me look", "等待期间"],
        no: ["once it ends"],
    }
    /// Reports only that the work has begun.
    LAUNCHES {
        en: r"\b(started|launched|kicked off|spawned|dispatched|queued)\b",
        zh: r"启动|开始|派",
        yes: ["started the build", "已经启动"],
        no: ["added the route"],
    }
    /// Wants a yes, unlike "Send me the key and I'll continue".
    SEEKS_LEAVE {
        en: r"\b(shall|should|may|can) (i|we)\b|\b(me|ok|okay|ready|want|like) to\b|\bi should\b|^(continue|keep going|carry on|go on|proceed)\b|\bsay (so|the word|\x22)",
        zh: r"[吗么不]$|是否|要不要|要我|还是|^继续$|回复? ?\x22",
        yes: ["shall i continue", "要继续吗"],
        no: ["send me the key and i'll continue", "发给我, 我再继续"],
    }
    /// Speaks of carrying on.
    GO_ON {
        en: r"(^|, |\b(i|we|to|just) )(continue|go on|carry on|keep going|keep working|press on|move on|(proceed|go ahead|do|finish|tackle|handle|start)( with| to| on| and \w+)? the (rest|next|remaining|others?))\b|^proceed$",
        zh: r"继续|接着|往下[做走]|(剩下|剩余|其余)[^,]*[做改迁弄]",
        yes: ["shall i continue with the other three", "要继续吗"],
        no: ["shall i proceed with this plan", "要提交吗"],
    }
    /// The other way is only to stop.
    OR_STOP {
        en: r",? or (\w+ ){0,4}(stop|pause|not)( here| there| for now)*$",
        zh: r"(, )?还是先?(停|暂停|到这)[^,]{0,3}$",
        yes: ["continue, or stop here", "继续, 还是先到这里"],
        no: ["continue, or use redis"],
    }
    /// Makes such a question a choice, or a request for consent.
    WEIGHS {
        en: r"\b(or|which|what|how|else|anyway|regardless|despite|instead|without|even (so|if|though)|(this|that) (plan|approach|way)|ok with)\b",
        zh: r"还是|哪|什么|怎么|或者?|仍然?要|还要|方案|思路|跳过",
        yes: ["continue anyway", "按哪个继续"],
        no: ["continue with the rest"],
    }
    /// What going on would risk.
    STAKES {
        en: r"\b((delet|overwrit|wip|eras|charg|purg)(e|es|ing)|(drop|deploy|publish|cost|force.push|send)(s|p?ing)?|production|irreversible|undone|downtime|lose|lost)\b",
        zh: r"删除|删掉|清空|覆盖|部署|发布|上线|强推|生产|费用|扣费|发送|不可[逆恢]|无法恢复|停机|丢失",
        yes: ["this drops the table", "会覆盖现有数据"],
        no: ["dropped the import"],
    }
}
