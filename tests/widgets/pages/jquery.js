import jQuery from 'jquery';

// jQuery's plug-ins look for it on the window.
window.jQuery = jQuery;
export default jQuery;
