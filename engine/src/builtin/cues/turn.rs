//! Whose turn it is, when, and on what condition.

use crate::language::cue::cues;

cues! {
    /// Asks the user for an answer, an act or consent.
    ASKS {
        en: r"\b(let (me|us) know|lmk|tell me|(send|show|ping|message|text|point) me|give me (the|your|a (shout|nod|go|yes|name|window))|get back to me|your (call|choice|move)
            |up to you|whichever|for you to (pick|choose|decide)|awaiting your|(is|'s|leave \w+) with you$|over to you|your turn|say (the word|so|go|yes|when|which|\x22|`)|(could|can|would|will|do) you|you('ll| will)? (need|have) to
            |i need (you|to know)|you mean|^confirm that|once (it|that)'s (in|filled|set|added)|(^|, )(need|ask) your|wants you to|(need|needs|awaiting|await|for|on|with|have|get|pending) your (\w+ )?(go|ok|confirm|approv|input
            |answer|decision|reply|sign|word|signal|permission|instruction|feedback|green)\w*|from you|wait\w* (for|on) you\w*
            |(awaiting|waiting (for|on)) ([^ ,]+ ){0,2}(feedback|decision|review|approval|confirmation|direction|instructions?|input|thoughts)
            |(once|when|whenever|after|until|till?|as soon as|before|the (moment|second|minute)) you\w*|standing by|i'll (sit tight|hang (on|tight)|stand by|be (right )?here)|ready (when|for)|shall i|should i|want me to)\b
            |\b(give|have|need|get|want|for|on|with) (me )?(an?|the|your) (\w+ )?(ok|okay|yes|go-ahead|green light|thumbs.up|nod|sign-off)( to|,|$| and| first| before)
            |\b(please|kindly) (add|set|install|grant|give|enable|indicate|advise|confirm|provide|share|paste|send|run|re\w+|try|check|let|tell|choose|pick|select|enter|specify|approve|open|upload|log|sign|look)
            |(^|, )(just |please )?(confirm|approve|reply|answer|pick|choose|paste|share|say|send|drop|upload|name|provide)\b.*\b(i'll|i will|i can|we'll|here|below|to proceed)\b",
        zh: r"告诉我|告知我|[跟和给对]我说|说一?声|(^|, )说一?下是|[发贴传丢甩]给?我|给我(个|看|发|一[个份下][^,分])|[^交]给我(,|$)|[贴发传丢](上|过)来|[贴发传]来($|,)|回复?我|[叫喊找]我|通知我|让我知道|回复? ?[\x22`]|回一?[句个]
            |[得要]知道|劳驾|拍个板|补给我|没意见我|(方案|审核|评审)通过后|请(你|您|问|先|解|填|设|开|联|再[^稍等给]|在|把|将|按|确认|选|提供|告|回|输入|发|贴|检查|查看|手动|执行|运行|重|打开|点|登|扫|审|指|说|给|补|上传|授权|批准|试|尝试|刷新|分配)|麻烦[你您把]
            |(需要|等|等待|由|待|听|得|要)[你您]|[你您](来)?(定|决定|选|挑|确认|拍板|点头|同意|批准|认可|说了算|看呢|觉得|回|先|那边|手动|自己)|[你您]的(确认|决定|回复|指示|意见|选择)|看[你您]更|随[你您][挑选]
            |(确认|确定|同意|批准|授权|审核|审批)(之?后|了[^,]|了, 我[再就才])|等待?(确认|指示|指令|回复|批准|审批)|待命|要不要|是否(需要|要|继续)|[吗么]$|还是[^,]*[呢呀]$|你过目|我在这[里儿]?等",
        yes: ["tell me which region", "reply yes to proceed", "把日志复制给我", "确认后我马上执行"],
        no: ["i'll tell you which", "给我两分钟"],
    }
    /// A question in a chat, which may go without its mark.
    INTERROGATIVE {
        en: r"^((sure|ok|so), )?((which|how many) \w+($|, )|(who|what|where|when|which \w+) (should|shall|do|would) )|(^|, )mind \w+ing ",
        zh: r"(哪|几|谁|多少|什么|啥)[^,]*[呢呀]$|^[^,不]*, [^,]*(几个人|几点|哪天)[^了]*$|到底是(啥|什么|哪)|(^|, )(你指的)?是[^,]*还是",
        yes: ["which one", "是发测试还是生产"],
        no: ["which is fine", "还是不行"],
    }
    /// Has the words of a request, and asks for nothing.
    ASKS_NOTHING {
        en: r"\b(nothing|no \w+) ((is )?(needed|required) from|for) you|\b(can't|cannot) ((find|see) any|wait)\b|\b(when|before|by the time) you('re| are| get| come| wake| return)( back| up|$)",
        zh: r"(没有|不)需要[你您]|^不用[^,]*[你您]|^[你您][^,]*不用|^不再(问|解释)|会(自动)?(通知|叫醒)我|^[你您]先(忙|不用|去?[吃忙休睡])",
        yes: ["no action needed from you", "it'll be there when you get back", "你先忙别的"],
        no: ["one thing is needed from you"],
    }
    /// A question that only the user can answer, unlike "Why does it fail?".
    TO_USER {
        en: r"\b(you\w*|which|or we|should i|shall i|want|ok|okay|please)\b",
        zh: r"[你您]|请|要不要|还是|[行好以]吗",
        yes: ["which one", "这样可以吗"],
        no: ["why does it fail", "难道没同步"],
    }
    /// A courtesy, which needs no answer even in the form of a question.
    PLEASANTRY {
        en: r"\b(let (me|us) know|lmk|tell me|ping me|shout|say (so|the word))\b.*\b(if|whenever|should you|any\w*|how it goes|what you think)\b|\bif\b.*\b(let (me|us) know|lmk|tell me|ping me|say (so|the word))\b
            |\b(anything else|what else|any (other |more |further )?(questions|tweaks|changes|feedback)|how (can|may) i (help|assist)|what can i (do|help)|what would you like to (do|work|tackle)|what's (up|next|on your mind)|how are you|make sense|standing by$|ready (for|when|to \w+ when\w*)|does (that|this) (help|clarify)|i'll be (right )?here|you wake)\b",
        zh: r"(如果|如有|如需|若|要是|下次|有[^,]{0,6}(问题|需要|事)|需要).*(告诉我|告知|[跟和]我说|说一?声|[叫喊找]我)|随时|接下来想|再(调|改|想办法)$|还有(什么|啥|别的|其[他它])|有(什么|啥)我?(可以|能|需要|想)|(其[他它]|别的|帮忙的)[^,]*吗$|待命",
        yes: ["let me know if it breaks", "anything else", "有问题随时找我"],
        no: ["let me know which one", "选好了告诉我"],
    }
    /// Asks whether the user would like more done.
    OFFERS_MORE {
        en: r"\b(want me to|like me to|(do you want|would you like|want) (an?|to|some|the|it|one|that|them|more)|(shall|should) i (also|add|look|check))\b",
        zh: r"(需要|要不要|要|希望|想让|是否需要)我|要不要|要顺便|(要|想).*吗$|是否还?需要",
        yes: ["want me to add tests", "需要我补测试吗"],
        no: ["which region", "用哪个区域"],
    }
    /// The same without a question: a further step that the user may have for the asking.
    FAVOUR {
        en: r"\b(happy to|glad to|if you('d)? (like|want)|whenever you (like|want)|follow-up|optional|as well|if any|ask away|fine as( it)? is)\b",
        zh: r"(想|愿意|需要|用得上|嫌)[^,]*的话|(^|, )想[^,问知请确]{2,}(就|, |喊|叫)|.不.[你您]定|如果[你您]愿意|哪天|顺手|顺便|要一起|尽管",
        yes: ["glad to add it, your call", "想要的话我再排一份"],
        no: ["confirm and i'll run it", "确认无误的话我就执行"],
    }
    /// Asks for leave to do the job itself, or the rest of it.
    SEEKS_GO_AHEAD {
        en: r"\b(go (ahead|on)|proceed|if i should|option [a-d1-4])\b",
        zh: r"(是否|要不要|要|需要|可以)我?(现在)?(就)?(继续|开始|动手)",
        yes: ["let me know if i should go ahead", "需要我开始实施吗"],
        no: ["want me to add tests"],
    }
    /// Makes a question one that the job cannot go on without: a choice, or consent to a change.
    DECIDES {
        en: r"\b(or|which|continue|start|begin|implement\w*|apply|change|fix(ing)?|delete|remove|drop|wipes?|overwrite|before i|once you|need your|confirm|approve)\b",
        zh: r"还是|哪[个种]|继续|实施|实现|执行|修复|删|清|覆盖|确[定认]|才能",
        yes: ["keep it, or remove it", "按方案一, 还是方案二"],
        no: ["want me to commit"],
    }
    /// Puts what is offered beyond the request.
    EXTRA {
        en: r"\b(also|too|as well|else|(an)?others?|the same|or leave|more|further|any\w*|while (i'm|we're))\b",
        zh: r"顺便|一起|再(来一|给)|也|其[他它]|别的|还有|进一步|随时",
        yes: ["want me to fix the other one too", "要顺便删掉吗"],
        no: ["want me to fix it"],
    }
    /// Makes an order to the user the way past a failure, and no tip.
    OBSTACLE {
        en: r"\b(but|failed|missing|expired|denied|needs|requires)\b",
        zh: r"但|失败|缺少|过期|才能继续",
        yes: ["the deploy needs a key, please add it", "推送失败了, 请重新登录"],
        no: ["please refresh the page"],
    }
    /// Gives what a look has found, or begins the reply itself.
    ANSWERS {
        en: r"^(yes|no|yep|nope|hi|hello)\b",
        zh: r"^(是的|没有|有的)",
        yes: ["yes, it is", "是的"],
        no: ["nothing to it"],
    }
    /// Wants to hear back, unlike an order that leaves nothing for the agent to do.
    WANTS_ANSWER {
        en: r"\b(me|us|i|lmk|your (call|choice|move|turn|go|ok)|up to you|over to you|reply|say|confirm\w*|approv\w+|decid\w+|decision|choose|pick|await\w*|waiting)\b",
        zh: r"我|回复|回个|说一?声|确认|决定|[你您]定|选|同意|批准|授权|提供|告知|还是|等[你您]",
        yes: ["tell me which", "你定"],
        no: ["please refresh the page", "请刷新页面"],
    }
    /// Says what could be done, by either side.
    OFFERS {
        en: r"\b(if you\w*|unless you\w*|if (that|this|it)('s| is| would be| sounds| looks)? (useful|helpful|helps|ok|okay|good|right|fine)
            |should (you|that|it|this|any\w*)|if (needed|desired|wanted|necessary|anything|so|not)|(i|we) (can|could) (also |now |then )?[a-z]+ |happy to|glad to|say (so|the word)|give me (the|a) nod|(tell me|let me know) and|feel free|i'd |i would
            |(i|we) (recommend|suggest)|you (can|could|may|might|should)|you'll (want|see)|would be)",
        zh: r"(如果|若|要是|假如|如)[你您]|(如果|若|如|要是)(还)?(需|有|想|愿意|要|没问题|可以)|(需要|愿意|想要?|可以|没问题|同意|方便|要)[^,]*的话|有(需要|问题|什么|任何)
            |我(也|还|都|就)?(可以|能)|可以(帮|再|继续|考虑)|建议|推荐|随时|(说|喊我?)一声我?就|点个?头|或者让我|[你您](现在|也|还|就|接下来)?(可以|能|只)|即可|就行|[^快上儿会]就好了?$|就可以|就能",
        yes: ["i can draft the notes", "需要的话我再补文档"],
        no: ["i drafted the notes", "马上就好"],
    }
    /// Names one of several ways on.
    OPTION {
        en: r"(^|, |\b(go with|recommend|pick|prefer) )(option|approach|alternative|plan) ([a-d1-4]|one|two|three)\b|^([a-d],|alternatively|either) ",
        zh: r"(^|, |选择?|推荐|建议|用)(方案|选项|选择|做法|路线) ?([a-d1-4一二三四])|要么|我倾向",
        yes: ["option 2, i'll move it", "建议选择方案一"],
        no: ["the option is off", "按方案 1 改好了"],
    }
    /// The agent cannot go on.
    BLOCKED {
        en: r"\b(i (can't|cannot|can not|am unable|am not able|have no|don't have|do not have)|i (couldn't|could not) ([^f]|f[^i])\w*|i'm (unable|not able|blocked|stuck)|blocked (on|until)|(^|we're |this is |it's |still )blocked|i (wasn't able|was unable|was not able) to|i need .* (to|before i can) (go further|proceed|continue)
            |nothing (more |else )?(i can|can be)|(has|have) to wait|(once|until|till) .*\b(back|granted|restored|resets?))\b|^(can't|cannot|unable to) ",
        zh: r"我([^,]{0,4}(无法|没法|没办法|没有权限)|([^,]{0,3}[^,能])?不能)|(做|办|解决|恢复|继续|出|连|装|推)不[了到上]|我还?需要.*才能|只能(先?停|等|到这)|恢复(之?后|以后|之?前)",
        yes: ["i have no access", "我没有权限"],
        no: ["it has no access", "我有权限"],
    }
    /// The work cannot go on, in words that name nobody and so may also tell of a fault.
    STUCK {
        en: r"\b(cannot|can't|unable to|could not|couldn't) (continue|proceed|go (on|further)|finish|complete|run$|be (applied|run|completed|finished|done|deployed))\b|^(blocked|stuck)\b|\b((access|permission|request|write) (is |was )?denied|r[au]n out of (credits?|quota)|down for maintenance|denied (the|my)|someone with|not something i|no (rights|permission|access|luck)|sold out|(is|'s|are) out of stock|none of [^,]* could|(nothing|no \w+) (was|could be) (deployed|sent|placed|booked|published)|(was|were) (rejected|refused|declined)|(disk|quota) is (full|used up)|i'm afraid|unfortunately|(didn't|did not) (run|go through)$|(has|have) to (go through|be (run|done) (by|on)))\b
            |\b(needs?|requires?) [^,]*(approval|access|permission|credentials)[^,]* (before|first|to (continue|proceed))\b|\bi (still )?need (the|an?|your) [^,]*(key|token|password|credentials|access|url)$",
        zh: r"(无法|没法|不能|没办法)(继续|完成|执行|进行|推进)[^,时的]{0,6}($|, )|[做行跑]不下去|(^|, )[^,也]{1,8}不([了到开上去]|回来)了?$|没.成$|^.不[了到], |(没法|没能)[^,]{1,4}$|没有?[^,]{0,4}(权限|密码)($|, )|被(卡住|阻塞|拒绝?)了?($|, )|才能继续|(额度|配额|余额)[^,]{0,3}(用[尽光完]|不足)|(得|需要)由?(管理员|运维| ?dba)",
        yes: ["so the migration cannot run", "缺少密钥, 无法继续"],
        no: ["the worker cannot start twice", "无法继续时会给出提示"],
    }
    /// A block that stands, even in a reply that opens with "Done".
    STILL_CANNOT {
        en: r"\b(but|however|i (can't|cannot|need)|i'm)\b",
        zh: r"但|不过|我",
        yes: ["but it can't be applied", "但我没有权限"],
        no: ["i couldn't run the slow suite"],
    }
    /// The agent stops, or leaves something undone, on purpose.
    DECLINES {
        en: r"\b(i (won't|will not)|i'm (stopping|pausing|holding|leaving|not going)|(stopping|pausing|stop|pause) (here|there|now)|left .* (alone|as is)|on purpose|deliberately|out of scope|as you asked)\b",
        zh: r"[停到](在)?这里?(了|吧)?$|到此为止|先不(动|改|做)|暂停|收手|我就?先?不[^行对]|不再(处理|继续|往下|改|动)|按你说的|已?取消",
        yes: ["stopping here", "先停在这里"],
        no: ["the job stops early"],
    }
    /// A far-off time, or every time.
    LATER {
        en: r"\b(next (time|session|week|month|run|sprint|quarter|year|release)|tomorrow|tonight|overnight|in the morning|first thing$|later|in (the )?future|from (now|here)( on)?|going forward|moving forward
            |(before|after) (every|each)|(every|each) (time|day|morning|night|week|hour|\d+)|(this|that|it) in mind|in mind$|(sleep|rest) well|good ?(night|luck)|you've got this|i('ll| will) (only|no longer)|(on|at) the next \w+|on resuming|when we|whenever|always|daily|weekly|(on )?(mon|tues|wednes|thurs|fri|satur|sun)day
            |(at|by) \d[0-9:]* ?(am|pm|$)|in (\d\d+ min|(\d+|an?|a few) (hour|day|week))\w*|this (evening|afternoon|weekend)|on the \d+\w\w|end of the (day|week|month)|future \w+s|this point forward|as (needed|(they|it) (come|arriv|land|happen|appear|go|finish)\w*)|(follow-up|separate) (pr|change)|separately|the time being|if (it|this|that|they) (\w+ )?(again|back|recurs))\b",
        zh: r"(^|, |我|那)以后|今后|往后|下次|下回|将来|未来|日后|后续|每次|每天|每周|每隔|每晚|明天|明早|今晚|下周|下(个?月|个?季度|个版本|个迭代)|明年|改天|哪天[你您]|回头|到时|届时|到点|定期|准时|按时|记住|牢记|的时候我|从现在[起开]|(接下来|之后|后面)我?都|, 之后我会|我会在[^,]*时(候)?(,|$)",
        yes: ["next time i'll lint first", "以后我先跑测试", "我会在出错时, 先查文档"],
        no: ["next i'll lint", "然后我跑测试"],
    }
    /// Ties a step to an event, or makes it only what is usually done.
    CONDITION {
        en: r"(^|, )(and |but |so )?(if|once|when|after|as soon as|until|assuming|otherwise|provided|as long as|with (that|those|it)( in hand|,)|upon)\b|^(should|were|had) \w+ \w+
            |\b(once [^m]|unless|as soon as|until|till?|in case|(further|again|more|it|that|them) if|the (moment|second|minute|instant) (i|you|it|they|that|we|the)|after(wards| an? | \w+$| that| you\w*| they| it)|when (it|they|the|that|you)|will then|'ll then)|[^,] then($|,)|\bon (approval|completion|green|confirmation)\b|\b(right after|you (pick|choose|prefer))$
            |\bi'll (\w+ any|[^,]* (after|when|whenever|once|the next time))\b|^(with|given|from) (that|this|those|there),|\b(usually|typically|normally|generally|for (example|instance)|eventually|some ?day|at some point|probably|meantime)\b",
        zh: r"如果|(^|, )(若|要是|一旦|等[^一下等,待]|只要|假如)|的话|前提|[^然最随稍之]后(, )?我|之后, 我|[完好]了?(, )?我[就再才会]|[^好的行到], 我就|一般|通常|平时|比如|例如|假设|原则上",
        yes: ["i'll retry once it is up", "审核一过, 我就发"],
        no: ["i'll retry it", "好的, 我就改"],
    }
    /// Somebody else has something to do or give.
    OTHERS_MOVE {
        en: r"\b(please|(only|until|unless|whether|which|when|before) you|you (prefer|decide|choose|pick|want)|manually|by hand|someone|somebody|admin\w*|owner|approv\w+)\b",
        zh: r"得请|请他|管理员|人工|审批",
        yes: ["an admin has to open the port", "这一步要人工处理"],
        no: ["the port is closed"],
    }
    /// The agent's step, as the second of two.
    THEN_I {
        en: r"\b(and|then),? (then )?(i'll|i will|i can|we'll|i'm (\w+ing|off)|let me)\b",
        zh: r"我们?(再|重新|就|这就|才|接着|马上|立刻|立即|来|继续|帮|直接|这边|会立|将立)|, 让我",
        yes: ["plug it in and i'll retry", "你点名, 我马上写"],
        no: ["i'll retry", "我改"],
    }
    /// What the user is to do before it.
    USER_FIRST {
        en: r"(^|, )(just |now |then |please )?(type|click|plug|sign|restart|run|open|try|add|set|pick|hit|press|enter|attach|grant|flip|turn|give|put|get|take|have|fill|forward|connect|switch|approve|merge)\b",
        zh: r"(^|, )[你您][^的说是]|[你您]说[,一个]|[^然最随]后, $|[点填扫传选]完, $|的话|一[下次遍声个张份]吧?(, (收到)?)?$|[^好行]吧(, )?$|[完好]了?就|[齐完好]了[^,]*[扔丢放发传贴]|就[发说丢传]|^把.*[填贴放]|手机上|[插扫点输]一下|点(允许|确认|同意)|[填贴放][进到][^了]*$
            |(^|, )(随便|直接|先)?(给我|[发传贴选说拖截扫填丢甩][^现送布生明了]|回复|提供|上传|有了|拿到)[^,了]*(, )?$|就行, $",
        yes: ["plug it in ", "你扫完, ", "传一张吧", "给我地址, "],
        no: ["it was unplugged ", "你说得对, ", "你的配置错了, ", "发现问题, "],
    }
    /// English orders open with any bare verb, so they are known by what they lack: a subject, and a verb with a tense.
    NO_ORDER {
        en: r"^(the|an?|it|that|this|these|those|there|we|they|my|our|no|not|nothing|only|all|both|one|two|ok|okay|sure|good|done|first|found|got|i|you're|let|now|so|and|but|then|for|in|on|at|to|with|give me an?|hang|hold|\w+(ed|ing)|[^a-z]\S*)\b
            |\b(is|are|was|were|has|had|does|did|\w+n't)\b|'s ",
        yes: ["the key is missing", "found it"],
        no: ["photograph it"],
    }
    /// A colon after which the user is to write.
    PROMPTS_USER {
        en: r"^(paste|drop) .* (here|below)\b|(^|, )(just |please )?(type|reply|enter|paste|answer) [^,]*$|\b((paste|type|enter|reply|put|drop)\b.* (here|below)|your (answer|choice|reply|turn|call))$|^(please )?(tell me|let me know|send me)|^ready for|, please$|\bfrom you\b|^\w+( \w+)? from your \w+$|, (then |and )?tell me |^(which|what) .*\b(do|would) you\b",
        zh: r"(告诉我|发给?我|(^|, )再[发传贴]一[次遍]|[贴填写][在到](这里|下面|下方)(就行|即可|吧)?|[你您]的(选择|回答|答案)是?)$|^请(输入|选择|回复|提供)",
        yes: ["paste the log here", "请输入验证码"],
        no: ["pasting the fix", "下面改配置"],
    }
}
